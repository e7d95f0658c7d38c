import pytest
from django.utils import timezone

from apps.questionnaires.models import Application, Status
from apps.questionnaires.versions import current_version, open_applications
from tests.tables.importing import run_import


@pytest.fixture
def bring(campus):
    def bring_in(text, kind="answers", round_name=campus.round.name, **answers):
        return run_import(campus.office, kind, text, round_name=round_name, answers=answers)

    return bring_in


@pytest.fixture
def submit(campus):
    def submitted(enrolment, status=Status.SUBMITTED, **answers):
        open_applications(campus.office, campus.round)
        version = current_version(campus.round)
        return Application.objects.create(
            enrolment=enrolment, version=version, answers=answers, status=status, submitted_at=timezone.now()
        )

    return submitted
