"""A card centre's exports: checked and confirmed as on the pages, unless one needs a person."""

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.models import Role, User
from apps.accounts.notifications import notify
from apps.api.models import Push, Token
from apps.jobs.models import ACTIVE, State
from apps.tables import services as imports
from apps.tables.models import Import, Stage


def receive(token: Token, file: "UploadedFile[bytes]") -> Push:
    upload = imports.receive(token.user, "cards", file)
    with transaction.atomic():
        audit.record(token.user, gettext_noop("Received a card export by token"), upload, token=token.pk)
        return Push.objects.create(token=token, upload=upload)


def advance() -> None:
    """Take each push a step further once its job has ended, however it ended."""
    ready = Push.objects.filter(is_settled=False).exclude(upload__job__state__in=ACTIVE)
    for pk in list(ready.order_by("pk").values_list("pk", flat=True)):
        with transaction.atomic():
            if push := ready.select_for_update(of=["self"]).filter(pk=pk).first():
                _advance(push)


def _advance(push: Push) -> None:
    upload, sender = push.upload, push.token.user
    if upload and upload.stage == Stage.DRAFT:
        is_allowed = sender.is_office and Token.objects.live().filter(pk=push.token_id).exists()
        if upload.job and is_allowed and _passed_check(upload):
            with translation.override(upload.job.language):
                imports.confirm(sender, upload)
            return
        message = gettext_noop("A file from the card centre was not imported, and needs your attention.")
        notify(User.objects.filter(role=Role.OFFICE), message, upload.get_absolute_url())
    push.is_settled = True
    push.save(update_fields=["is_settled"])


def _passed_check(upload: Import) -> bool:
    """Once someone has answered a question, confirming is theirs to do."""
    is_checked = upload.job is not None and (upload.job.kind, upload.job.state) == (
        "tables.check",
        State.DONE,
    )
    return is_checked and not (upload.answers or upload.report.open_questions)
