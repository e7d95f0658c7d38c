"""Who may do what to an application, and when. Pages and services ask the same questions."""

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext

from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.questionnaires.models import Application, Source, Status
from apps.questionnaires.versions import hold_form


def require_over(actor: User, enrolment: Enrolment, *roles: Role) -> None:
    require(actor, *roles)
    if not Enrolment.objects.visible_to(actor).filter(pk=enrolment.pk).exists():
        raise PermissionDenied


def application_of(enrolment: Enrolment) -> Application | None:
    return Application.objects.filter(enrolment=enrolment).first()


def hold(enrolment: Enrolment) -> Application | None:
    """The application, which like the round's form nobody else can change until this transaction ends."""
    hold_form(enrolment.round)
    return Application.objects.select_for_update().filter(enrolment=enrolment).first()


def obstacle(enrolment: Enrolment, application: Application | None) -> str | None:
    """Why the student cannot fill in the form now. A returned form can be corrected after the deadline."""
    status = application.status if application else None
    if status == Status.SUBMITTED:
        return gettext("This application has been submitted. To change it, ask your counsellor to return it.")
    if enrolment.has_left:
        return gettext("Only enrolled students can apply.")
    if not enrolment.round.is_open or not (status == Status.RETURNED or hasattr(enrolment.round, "intake")):
        return gettext("Applications are not open. If you need help now, talk to your counsellor.")
    return None


def editable(enrolment: Enrolment, application: Application | None) -> Application:
    if reason := obstacle(enrolment, application):
        raise Refusal(reason)
    if application is None or application.consented_at is None:
        raise Refusal(gettext("This application was withdrawn, or has not been started."))
    return application


def takes_paper(enrolment: Enrolment, application: Application | None) -> bool:
    """Staff never overwrite what a student submitted without first returning it."""
    own = application and application.status == Status.SUBMITTED and application.source == Source.STUDENT
    return enrolment.round.is_open and not own and enrolment.round.form_versions.exists()


def takes_scans(enrolment: Enrolment, application: Application | None) -> bool:
    """Staff attach documents only to a form that they entered from paper."""
    entered = application and application.status == Status.SUBMITTED and application.source == Source.PAPER
    return bool(enrolment.round.is_open and entered)
