"""Adding, removing and finding an application's files."""

from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import PurePath

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.questionnaires.applying import documents, rules
from apps.questionnaires.applying.drafts import latest_version
from apps.questionnaires.definition import Kind
from apps.questionnaires.models import COUNTED, Application, Attachment


def visible_to(user: User) -> QuerySet[Attachment]:
    """A student sees all of their own. Staff see their students', once submitted."""
    files = Attachment.objects.filter(application__enrolment__in=Enrolment.objects.visible_to(user))
    return files if user.is_student else files.filter(submitted=True, application__status__in=COUNTED)


def file_ids(files: Iterable[Attachment]) -> dict[str, list[str]]:
    by_question = defaultdict(list)
    for file in files:
        by_question[file.question].append(str(file.pk))
    return dict(by_question)


def attach(actor: User, enrolment: Enrolment, key: str, upload: "File[bytes]") -> Attachment:
    """The same file sent twice, as after a lost connection, is attached once."""
    rules.require_over(actor, enrolment, *Role)
    _open_to(actor, enrolment, rules.application_of(enrolment))
    # Shrinking takes a second, which must not be spent holding the database.
    content, is_pdf = documents.prepared(upload)
    digest = sha256(content).hexdigest()
    stem = "".join(filter(str.isprintable, PurePath(upload.name or "").stem))[:100]
    with transaction.atomic():
        application = _open_to(actor, enrolment, rules.hold(enrolment))
        version = latest_version(enrolment) if actor.is_student else application.version
        question = version.form.questions.get(key)
        if question is None or question.kind != Kind.ATTACHMENT:
            raise Refusal(gettext("The form has changed. Reload the page."))
        others = application.attachments.filter(question=key, in_draft=True).exclude(digest=digest)
        if others.count() >= question.most:
            raise Refusal(
                gettext("Attach at most %(most)s files. Remove one first.") % {"most": question.most}
            )
        facts = {"name": stem + (".pdf" if is_pdf else ".jpg"), "is_pdf": is_pdf, "size": len(content)}
        file, is_new = application.attachments.update_or_create(
            question=key,
            digest=digest,
            defaults={"in_draft": True},
            create_defaults={**facts, "submitted": not actor.is_student},
        )
        _changed(actor, application, key, gettext_noop("Attached a file"))
        if is_new:
            file.path.parent.mkdir(mode=0o700, exist_ok=True)
            file.path.touch(mode=0o600)
            file.path.write_bytes(content)
    return file


@transaction.atomic
def detach(actor: User, file: Attachment) -> None:
    enrolment = file.application.enrolment
    rules.require_over(actor, enrolment, *Role)
    application = _open_to(actor, enrolment, rules.hold(enrolment))
    held = application.attachments.filter(pk=file.pk)
    # Staff go on seeing a submitted file until the corrected application is submitted.
    if not (actor.is_student and held.filter(submitted=True).update(in_draft=False)):
        held.delete()
    _changed(actor, application, file.question, gettext_noop("Removed an attached file"))


def _open_to(actor: User, enrolment: Enrolment, application: Application | None) -> Application:
    if actor.is_student:
        return rules.editable(enrolment, application)
    if application is None or not rules.takes_scans(enrolment, application):
        raise Refusal(gettext("Staff can change the files only of a paper form, while its round is open."))
    return application


def _changed(actor: User, application: Application, key: str, action: str) -> None:
    if not actor.is_student:
        application.answers.pop(key, None)
        application.answers |= file_ids(application.attachments.filter(submitted=True))
    application.revision += 1
    application.save(update_fields=["answers", "revision", "changed_at"])
    audit.record(actor, action, application.enrolment)
