"""Writing imported answers, and taking them back."""

from typing import Any

from django.db.models import F
from django.utils import timezone

from apps.accounts.digests import digest
from apps.accounts.models import User
from apps.campus.imports.into_round import round_changed
from apps.campus.imports.known import batches
from apps.campus.models import Round
from apps.questionnaires.definition import Form
from apps.questionnaires.models import Application, FormVersion, Intake, Source, Status
from apps.questionnaires.office.imports.plan import AnswersPlan
from apps.questionnaires.office.models import Replaced
from apps.questionnaires.versions import hold_form, save_form
from apps.tables.models import Import


def store(actor: User, upload: Import, round: Round, plan: AnswersPlan) -> dict[str, Any]:
    """Returns the receipt. The import's own time marks the applications that it wrote."""
    before = hold_form(round)
    enrolments = dict(round.enrolments.values_list("student__number", "pk"))
    applications = Application.objects.filter(enrolment__round=round).select_for_update(of=["self"])
    wanted = {enrolments.get(number): number for number in plan.answers}
    held = {wanted[each.enrolment_id]: each for each in applications if each.enrolment_id in wanted}
    revisions = {number: each.revision for number, each in held.items()}
    if None in wanted or revisions != plan.revisions or (before.form if before else None) != plan.own_form:
        raise round_changed()
    version = save_form(actor, round, plan.form)
    written = {
        "version_id": version.pk,
        "status": Status.SUBMITTED,
        "source": Source.IMPORT,
        "submitted_at": upload.committed_at,
    }
    replaced = (
        Replaced(upload=upload, application=each, **{name: getattr(each, name) for name in Replaced.FIELDS})
        for each in held.values()
    )
    Replaced.objects.bulk_create(replaced, batch_size=500)
    for number, each in held.items():
        kept = {key: answer for key, answer in each.answers.items() if key not in plan.keys}
        _write(each.pk, answers=kept | plan.answers[number], **written)
    new = (
        Application(enrolment_id=enrolments[number], answers=answers, **written)
        for number, answers in plan.answers.items()
        if number not in held
    )
    Application.objects.bulk_create(new, batch_size=500)
    return {
        "round": round.pk,
        "form": digest(version.definition),
        "version_before": before and before.pk,
        "form_before": before and before.definition,
    }


def take_back(actor: User, upload: Import, round: Round, receipt: dict[str, Any]) -> None:
    """Whatever has been submitted or withdrawn since the import stays as it is."""
    version = hold_form(round)
    untouched = Application.objects.counted().filter(
        enrolment__round=round, source=Source.IMPORT, submitted_at=upload.committed_at
    )
    replaced = Replaced.objects.filter(upload=upload)
    for each in replaced.filter(application__in=untouched):
        _write(each.application_id, **{name: getattr(each, name) for name in Replaced.FIELDS})
    replaced.delete()
    unstarted = untouched.filter(status=Status.SUBMITTED, draft={}, attachments=None, consented_at=None)
    for batch in batches(list(unstarted.values_list("pk", flat=True))):
        Application.objects.filter(pk__in=batch).only("pk").delete()
    # These were returned to their students, who keep what they have typed.
    for pk in list(untouched.values_list("pk", flat=True)):
        _write(pk, answers={}, status=Status.DRAFT, source=Source.STUDENT, submitted_at=None, return_note="")
    if version and not version.is_frozen and digest(version.definition) == receipt["form"]:
        _restore_form(actor, round, version, receipt)


def _write(pk: int, **fields: Any) -> None:
    Application.objects.filter(pk=pk).update(revision=F("revision") + 1, changed_at=timezone.now(), **fields)


def _restore_form(actor: User, round: Round, version: FormVersion, receipt: dict[str, Any]) -> None:
    if receipt["version_before"] == version.pk:
        save_form(actor, round, Form.from_json(receipt["form_before"]))
    elif earlier := round.form_versions.exclude(pk=version.pk).first():
        version.applications.update(version=earlier)
        version.delete()
    elif not (version.applications.exists() or Intake.objects.filter(round=round).exists()):
        version.delete()
