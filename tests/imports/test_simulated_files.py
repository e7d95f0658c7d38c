from datetime import date

from apps.campus.models import Enrolment, SchoolClass
from apps.committee.models import Listing
from apps.portal.simulator import write_campus
from apps.tables.services import import_file
from tests.tables.importing import counts


def test_a_simulated_campus_imports_whole_and_without_questions(office, tmp_path):
    files = write_campus(tmp_path / "campus", 400, 3, date(2025, 5, 1), encoding="gbk")
    for kind in ("roster", "staff", "grades", "committee"):
        assert import_file(office, kind, getattr(files, kind), round_name=files.round_name).left_out == []
    assert Enrolment.objects.count() == 400
    assert Listing.objects.count() == 112
    assert not SchoolClass.objects.filter(counsellors=None).exists()

    changes = counts(import_file(office, "roster", files.samples.roster))
    assert (changes["Joiners"], changes["Movers"], changes["Leavers"]) == (2, 2, 2)
    import_file(
        office, "committee", files.samples.committee, round_name=files.round_name, answers={"earlier": "add"}
    )
    assert Listing.objects.count() == 114
