"""What the student's home and the case page show of an application."""

from typing import Any

from apps.accounts.models import STAFF, Role, User
from apps.campus.models import Enrolment
from apps.questionnaires.applying import documents, rules
from apps.questionnaires.applying.drafts import earlier_applications
from apps.questionnaires.applying.services import LONGEST_NOTE
from apps.questionnaires.applying.summary import summary
from apps.questionnaires.models import Application


def submitted(application: Application | None, *, mask: bool) -> dict[str, Any] | None:
    if application is None or not application.is_counted:
        return None
    files = application.attachments.filter(submitted=True)
    return summary(application.version.form, application.answers, files, mask=mask)


def for_student(user: User, enrolment: Enrolment) -> dict[str, Any]:
    rules.require_over(user, enrolment, Role.STUDENT)
    application = rules.application_of(enrolment)
    return {
        "enrolment": enrolment,
        "application": application,
        "obstacle": rules.obstacle(enrolment, application),
        "earlier": earlier_applications(enrolment),
    }


def for_staff(user: User, enrolment: Enrolment, *, mask: bool = True) -> dict[str, Any]:
    rules.require_over(user, enrolment, *STAFF)
    application = rules.application_of(enrolment)
    return {
        "enrolment": enrolment,
        "application": application,
        "summary": submitted(application, mask=mask),
        "masked": mask,
        "takes_paper": rules.takes_paper(enrolment, application),
        "takes_scans": rules.takes_scans(enrolment, application),
        "limits": documents.limits(),
        "longest_note": LONGEST_NOTE,
    }
