from typing import Any

from apps.campus.models import Enrolment
from apps.questionnaires.office.models import Replaced


def forget_replaced(enrolment: Enrolment, **_signal: Any) -> None:
    Replaced.objects.filter(application__enrolment=enrolment).delete()
