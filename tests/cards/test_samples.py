import pytest

from apps.tables.services import import_file
from tests.cards.exports import EXPECTED, SAMPLES, figures


@pytest.mark.parametrize("path", sorted((SAMPLES / "cards").iterdir()), ids=lambda path: path.name)
def test_a_sample_gives_the_expected_figures_however_often_it_is_imported(office, path):
    for _ in range(2):
        import_file(office, "cards", path)
        assert figures() == EXPECTED


def test_the_same_fortnight_in_every_dialect_counts_once(office):
    for path in (SAMPLES / "cards").iterdir():
        import_file(office, "cards", path)
    assert figures() == EXPECTED
