import pytest

from apps.tables.services import Ambiguous
from tests.tables.importing import run_import


@pytest.fixture
def load(office, request):
    """`load(text, answers)` imports a file of the test module's `KIND`."""

    def run(text, answers=None, *, kind=None, round_name="2024-2025"):
        return run_import(office, kind or request.module.KIND, text, answers=answers, round_name=round_name)

    return run


@pytest.fixture
def asked(load):
    """The keys of the questions that stop an import."""

    def keys(text, answers=None):
        with pytest.raises(Ambiguous) as stopped:
            load(text, answers)
        return [question.key for question in stopped.value.questions]

    return keys
