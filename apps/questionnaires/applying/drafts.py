"""Starting an application, and saving it as the student types."""

import json
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Round
from apps.campus.students import set_card_consent
from apps.questionnaires.applying import rules
from apps.questionnaires.applying.reading import Draft, Reading, as_draft, merged
from apps.questionnaires.definition import Form
from apps.questionnaires.models import Application, FormVersion, Source, Status
from apps.questionnaires.versions import hold_form

MOST_CHARACTERS = 100_000


def latest_version(enrolment: Enrolment) -> FormVersion:
    return enrolment.round.form_versions.latest("number")


def earlier_applications(enrolment: Enrolment) -> list[Application]:
    """The student's submitted applications in earlier rounds, latest first."""
    rounds = Round.objects.up_to(enrolment.round).exclude(pk=enrolment.round_id)
    own = Application.objects.counted().filter(enrolment__student=enrolment.student_id)
    earlier = own.filter(enrolment__round__in=rounds).select_related("enrolment__round")
    return list(earlier.order_by("-enrolment__round__year", "-enrolment__round_id"))


@transaction.atomic
def start(actor: User, enrolment: Enrolment, *, allow_cards: bool, carry_over: bool = False) -> Application:
    """Record the two consents. Starting twice leaves the draft as it is."""
    rules.require_over(actor, enrolment, Role.STUDENT)
    # Round, student, application: a run publishes in that order, and any other could deadlock with it.
    hold_form(enrolment.round)
    set_card_consent(actor, declined=not allow_cards)
    application = rules.hold(enrolment)
    if reason := rules.obstacle(enrolment, application):
        raise Refusal(reason)
    application = application or Application(enrolment=enrolment)
    if application.consented_at:
        return application
    # An imported application that is returned has a draft already, and lacks only the consent.
    if not application.is_counted:
        application.version = latest_version(enrolment)
        application.status, application.source = Status.DRAFT, Source.STUDENT
        application.draft = _carried_over(enrolment, application.version.form) if carry_over else {}
    application.consented_at = timezone.now()
    application.revision += 1
    application.save()
    audit.record(actor, gettext_noop("Agreed to apply"), enrolment)
    return application


def save(actor: User, enrolment_id: int, changes: Sequence[tuple[str, list[str]]]) -> Reading:
    """Merge the changed fields into the draft, so that one tab never undoes another's work.

    Hundreds of students do this at once, so it is one read and one conditional write, with no transaction.
    """
    require(actor, Role.STUDENT)
    versions = FormVersion.objects.filter(round=OuterRef("enrolment__round"))
    own = (
        Application.objects.filter(enrolment=enrolment_id, enrolment__student__user=actor)
        .select_related("enrolment__round__intake")
        .annotate(definition=Subquery(versions.values("definition")[:1]))
    )
    while application := own.first():
        rules.editable(application.enrolment, application)
        form = Form.from_json(application.definition)
        draft = merged(form, application.draft, changes)
        if len(json.dumps(draft, ensure_ascii=False)) > MOST_CHARACTERS:
            raise Refusal(gettext("This is too much text to save. Shorten the last answer."))
        as_read = Application.objects.filter(pk=application.pk, revision=application.revision)
        if draft == application.draft or as_read.update(
            draft=draft, revision=application.revision + 1, changed_at=timezone.now()
        ):
            return Reading(form, draft)
    raise PermissionDenied


def _carried_over(enrolment: Enrolment, form: Form) -> Draft:
    for earlier in earlier_applications(enrolment):
        kinds = {key: question.kind for key, question in earlier.version.form.questions.items()}
        same = [key for key, question in form.questions.items() if kinds.get(key) == question.kind]
        return as_draft(form, {key: answer for key, answer in earlier.answers.items() if key in same})
    return {}
