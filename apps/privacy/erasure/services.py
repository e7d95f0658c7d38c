"""Erasing students from the database and the data folder. docs/privacy.md says what stays."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

from django.contrib.auth.hashers import make_password
from django.db import Error, transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Student
from apps.cards.models import CardFile, CardNumber
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.work import Work
from apps.outcomes.models import Appeal
from apps.privacy import compaction, inventory, orphans
from apps.privacy.erasure import mentions, money, refusals
from apps.tables.models import Import, Stage
from apps.tables.services import discard

logger = logging.getLogger(__name__)

KIND = "erasure"


def waiting_uploads() -> QuerySet[Import]:
    """Raw files, which cannot be searched or edited with any certainty."""
    return Import.objects.filter(stage=Stage.DRAFT)


def running_jobs() -> QuerySet[Job]:
    """They have read the students, and could write them back."""
    return Job.objects.filter(state=State.RUNNING)


@transaction.atomic
def start_erasure(actor: User, student: Student, *, discarding: list[int]) -> Job:
    """`discarding` names the waiting uploads that the office has agreed to give up."""
    require(actor, Role.OFFICE)
    job = jobs.start(actor, KIND, key=KIND, student_id=student.pk, discarding=discarding)
    _require_quiet(job, discarding)
    return job


def erasure_job(work: Work, student_id: int, discarding: list[int]) -> None:
    students = Student.objects.filter(pk=student_id)
    if (student := students.first()) is None:
        raise Refusal(gettext("This student has already been erased."))

    def first() -> None:
        _require_quiet(work.job, discarding)
        for upload in waiting_uploads():
            discard(work.actor, upload)
        # Read afresh, since they may have refused while the files were being rewritten.
        for each in students.select_for_update():
            refusals.keep(each)
        audit.record(work.actor, gettext_noop("Erased a student"), student)

    step = gettext_noop("Rewriting the card files")
    erase(students, work.publishing, first, lambda share: work.progress(0.9 * share, step))
    orphans.sweep()
    try:
        compaction.compact_if_owed()
    except Error:
        logger.exception("The database could not be compacted, which will be tried again")


def erase(
    students: QuerySet[Student],
    publishing: Callable[[], AbstractContextManager[None]],
    first: Callable[[], None],
    progress: Callable[[float], None] = lambda _share: None,
) -> None:
    """All or nothing. `publishing` opens the transaction, and `first` runs at its start."""
    from apps.privacy import card_rows  # Loads Arrow.

    numbers = dict(students.values_list("pk", "number"))
    students, wanted = Student.objects.filter(pk__in=list(numbers)), set(numbers.values())
    files, cards = list(CardFile.objects.all()), card_rows.cards_of(wanted)
    with (
        card_rows.rewritten(files if wanted else [], card_rows.held_by(wanted), progress) as swap_files,
        publishing(),
    ):
        first()
        is_renumbered = dict(students.values_list("pk", "number")) != numbers
        is_rewritten = [file.stored_as for file in CardFile.objects.all()] != [f.stored_as for f in files]
        if is_renumbered or is_rewritten or card_rows.cards_of(wanted) != cards:
            raise Refusal(gettext("The data changed during the erasure. Nothing was erased. Try again."))
        swap_files()
        _erase_records(students, cards)
        compaction.owe()


def _erase_records(students: QuerySet[Student], cards: set[str]) -> None:
    ids = set(students.values_list("pk", flat=True))
    accounts = set(inventory.rows_of("accounts.User", students).values_list("pk", flat=True))
    names = students.values_list("number", "name", "user__username", "user__name", "user__email")
    named = mentions.Mentions({*cards, *mentions.former_names(ids), *(n for row in names for n in row if n)})
    mentions.clear_history(named, ids)
    mentions.clear_sessions(named, accounts)
    has_money = Q(enrolments__awards__isnull=False) | Q(enrolments__nominees__isnull=False)
    for student in students.filter(has_money).distinct():
        money.settle(student)
    # Or an older table would hand their card to its former owner.
    CardNumber.objects.filter(card__in=cards).delete()
    Appeal.objects.filter(author__in=accounts).delete()
    for label in inventory.PERSONAL:
        if label != "accounts.User":
            inventory.rows_of(label, students).delete()
    for pk in accounts:
        blank = User(pk=pk, username=money.blank_number(), role=Role.STUDENT, is_active=False)
        blank.password = make_password(None)
        blank.save()


def _require_quiet(own: Job, discarding: list[int]) -> None:
    if running_jobs().exclude(pk=own.pk).exists():
        raise Refusal(gettext("Another job is running. Erase the student when it has ended."))
    if upload := waiting_uploads().exclude(pk__in=discarding).first():
        message = gettext(
            "%(file)s is waiting to be imported, and may name them. Import or discard it first."
        )
        raise Refusal(message % {"file": upload.file_name})
