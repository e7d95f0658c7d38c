"""Services for a round's form, and for opening and closing applications."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.questionnaires.definition import Form, Kind, Question
from apps.questionnaires.models import Application, FormVersion, Intake, Status
from apps.questionnaires.shipped import SHIPPED_FORM


def current_version(round: Round) -> FormVersion | None:
    return round.form_versions.first()


def starting_form(round: Round) -> Form:
    """The round's own form, else the latest earlier round's, else the shipped one."""
    versions = FormVersion.objects.filter(round__in=Round.objects.up_to(round))
    latest = versions.order_by("-round__year", "-round_id", "-number").first()
    return latest.form if latest else SHIPPED_FORM


def is_accepting(round: Round) -> bool:
    return round.is_open and Intake.objects.filter(round=round).exists()


def require_open(round: Round) -> None:
    if not round.is_open:
        raise Refusal(gettext("This round is closed, so its applications cannot be changed."))


def hold_form(round: Round) -> FormVersion | None:
    """The current version, which nobody else can edit or answer until this transaction ends."""
    Round.objects.filter(pk=round.pk).update(year=F("year"))
    return current_version(round)


@transaction.atomic
def save_form(actor: User, round: Round, form: Form) -> FormVersion:
    """Make this the round's form: in place until someone has submitted it, then as a new version."""
    require(actor, Role.OFFICE)
    version = hold_form(round)
    if version and version.form == form:
        return version
    _check(form, round)
    if version and not version.is_frozen:
        FormVersion.objects.filter(pk=version.pk).update(definition=form.to_json())
    else:
        number = version.number + 1 if version else 1
        version = round.form_versions.create(number=number, definition=form.to_json())
        Application.objects.filter(enrolment__round=round, status=Status.DRAFT).update(version=version)
    audit.record(actor, gettext_noop("Changed the application form"), round, version=version.number)
    return FormVersion.objects.get(pk=version.pk)


@transaction.atomic
def open_applications(actor: User, round: Round) -> None:
    require(actor, Role.OFFICE)
    require_open(round)
    if hold_form(round) is None:
        save_form(actor, round, starting_form(round))
    if Intake.objects.get_or_create(round=round)[1]:
        audit.record(actor, gettext_noop("Opened applications"), round)


@transaction.atomic
def close_applications(actor: User, round: Round) -> None:
    require(actor, Role.OFFICE)
    if Intake.objects.filter(round=round).delete()[0]:
        audit.record(actor, gettext_noop("Closed applications"), round)


def _check(form: Form, round: Round) -> None:
    answered = {
        key: question.kind
        for version in round.form_versions.all()
        if version.is_frozen
        for key, question in version.form.questions.items()
    }
    earlier: dict[str, Question] = {}
    for section in form.sections:
        for question in section.questions:
            if fault := _fault(question, earlier, answered.get(question.key, question.kind)):
                raise Refusal(fault % {"question": question.label})
            earlier[question.key] = question


def _fault(question: Question, earlier: dict[str, Question], answered_as: Kind) -> str | None:
    keys = [option.key for option in question.options]
    if not question.key or "." in question.key or question.key in earlier or len(set(keys)) < len(keys):
        return gettext("“%(question)s” and each of its options need a key of their own, with no full stop.")
    if question.kind != answered_as:
        return gettext("“%(question)s” has been answered, so its kind cannot change. Add a new question.")
    if question.kind in (Kind.CHOICE, Kind.MULTIPLE) and not keys:
        return gettext("“%(question)s” needs at least one option.")
    if condition := question.condition:
        source = earlier.get(condition.question)
        if source is None or not {option.key for option in source.options} & set(condition.options):
            return gettext("“%(question)s” depends on an answer that no earlier question offers.")
    return None
