"""Submitting, returning and withdrawing an application, and entering one from paper."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import STAFF, Role, User
from apps.accounts.notifications import notify
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.questionnaires.applying import rules
from apps.questionnaires.applying.attachments import file_ids
from apps.questionnaires.applying.drafts import latest_version
from apps.questionnaires.applying.reading import Draft, Reading, as_draft
from apps.questionnaires.definition import Answers, Kind
from apps.questionnaires.models import Application, FormVersion, Source, Status
from apps.questionnaires.signals import application_withdrawn
from apps.questionnaires.versions import require_open

LONGEST_NOTE = 1000


@transaction.atomic
def submit(actor: User, enrolment: Enrolment, *, revision: int | None) -> None:
    """Submit the draft as the student saw it at `revision`. A second tap on the button does nothing."""
    rules.require_over(actor, enrolment, Role.STUDENT)
    application = rules.hold(enrolment)
    if application and application.status == Status.SUBMITTED and revision == application.revision - 1:
        return
    application = rules.editable(enrolment, application)
    _require_seen(application, revision)
    version = latest_version(enrolment)
    files = file_ids(application.attachments.filter(in_draft=True))
    reading = Reading(version.form, application.draft, files)
    if reading.faults:
        raise Refusal(gettext("Some answers are missing or need correcting. Each is marked below."))
    _accept(application, version, reading.answers, Source.STUDENT)
    audit.record(actor, gettext_noop("Submitted an application"), enrolment, version=version.number)


@transaction.atomic
def enter_paper(actor: User, enrolment: Enrolment, typed: Draft, *, revision: int | None) -> None:
    """What the paper leaves blank stays unanswered, even if the form requires it."""
    rules.require_over(actor, enrolment, *STAFF)
    application = rules.hold(enrolment)
    require_paper(enrolment, application)
    version = latest_version(enrolment)
    application = application or Application.objects.create(enrolment=enrolment, version=version)
    _require_seen(application, revision)
    reading = Reading(version.form, typed, file_ids(application.attachments.filter(submitted=True)))
    if reading.errors:
        raise Refusal(gettext("Some answers are missing or need correcting. Each is marked below."))
    if not reading.answers:
        raise Refusal(gettext("Enter at least one answer."))
    application.consented_at = timezone.now()
    _accept(application, version, reading.answers, Source.PAPER)
    audit.record(actor, gettext_noop("Entered a paper application"), enrolment, version=version.number)


def require_paper(enrolment: Enrolment, application: Application | None) -> None:
    require_open(enrolment.round)
    if not enrolment.round.form_versions.exists():
        raise Refusal(
            gettext("This round has no form yet. The aid office makes one by opening applications.")
        )
    if not rules.takes_paper(enrolment, application):
        raise Refusal(gettext("The student has submitted this application. Return it before replacing it."))


@transaction.atomic
def return_for_correction(actor: User, enrolment: Enrolment, note: str, *, revision: int | None) -> None:
    rules.require_over(actor, enrolment, *STAFF)
    application = rules.hold(enrolment)
    require_open(enrolment.round)
    if application is None or application.status != Status.SUBMITTED:
        raise Refusal(gettext("Only a submitted application can be returned."))
    _require_seen(application, revision)
    note = note.replace("\0", "").replace("\r\n", "\n").strip()
    if not 0 < len(note) <= LONGEST_NOTE:
        raise Refusal(
            gettext("Say what to correct, in at most %(most)s characters.") % {"most": LONGEST_NOTE}
        )
    application.status, application.return_note = Status.RETURNED, note
    application.draft = as_draft(application.version.form, application.answers)
    application.revision += 1
    application.save()
    message = gettext_noop("Your application has been returned for correction.")
    notify([enrolment.student.user], message, reverse("questionnaires:application", args=[enrolment.pk]))
    audit.record(actor, gettext_noop("Returned an application"), enrolment)


@transaction.atomic
def withdraw(actor: User, enrolment: Enrolment) -> None:
    """Erase the answers and files. Consent can be taken back at any time, so a closed round is no bar."""
    rules.require_over(actor, enrolment, Role.STUDENT)
    application = rules.hold(enrolment)
    if application is None or application.status == Status.WITHDRAWN:
        return
    application.attachments.all().delete()
    application.status = Status.WITHDRAWN
    application.answers, application.draft, application.return_note = {}, {}, ""
    application.consented_at = application.submitted_at = None
    application.revision += 1
    application.save()
    application_withdrawn.send(Application, enrolment=enrolment)
    audit.record(actor, gettext_noop("Withdrew an application"), enrolment)


def _require_seen(application: Application, revision: int | None) -> None:
    if revision != application.revision:
        raise Refusal(gettext("The application changed after you opened this page. Look it over again."))


def _accept(application: Application, version: FormVersion, answers: Answers, source: Source) -> None:
    kept = [pk for question in version.form.of_kind(Kind.ATTACHMENT) for pk in answers.get(question.key, [])]
    application.attachments.exclude(pk__in=kept).delete()
    application.attachments.update(in_draft=True, submitted=True)
    application.version, application.answers, application.source = version, answers, source
    application.status, application.submitted_at = Status.SUBMITTED, timezone.now()
    application.draft, application.return_note = {}, ""
    application.revision += 1
    application.save()
