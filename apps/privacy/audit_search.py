"""Finding and exporting audit entries."""

from collections.abc import Iterator
from datetime import date, datetime, time
from itertools import islice
from typing import Any

from django.db.models import CharField, Q, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import AuditEntry, Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Student
from apps.privacy.inventory import rows_of
from apps.tables.export import Column, Table

MOST_EXPORTED = 100_000
SUBJECTS = ("campus.Student", "campus.Enrolment", "accounts.User", "awards.Award", "outcomes.Appeal")
# An entry about many students lists their records in its detail, under these keys.
LISTS = {"enrolments": "campus.Enrolment", "awards": "awards.Award", "nominees": "awards.Nominee"}
# Kept as proof of the student's choice, but not for staff: that there is one would tell who had refused.
PRIVATE = ("Declined card analysis", "Allowed card analysis", "Changed their choice about the meal subsidy")
COLUMNS = [
    Column("at", _("When")),
    Column("actor", _("Who")),
    Column("action", _("Action")),
    Column("subject", _("Subject")),
    Column("record", _("Record")),
    Column("detail", _("Details")),
]


def search(
    *, student: str = "", q: str = "", action: str = "", first: date | None = None, last: date | None = None
) -> QuerySet[AuditEntry]:
    """`student` is a whole number or name; `q` is part of the actor's."""
    entries = AuditEntry.objects.exclude(action__in=PRIVATE).select_related("actor")
    if student:
        entries = entries.filter(_about(Student.objects.filter(Q(number=student) | Q(name__iexact=student))))
    if q:
        entries = entries.filter(Q(actor__username__icontains=q) | Q(actor__name__icontains=q))
    if action:
        entries = entries.filter(action=action)
    if first:
        entries = entries.filter(at__gte=timezone.make_aware(datetime.combine(first, time.min)))
    if last:
        entries = entries.filter(at__lte=timezone.make_aware(datetime.combine(last, time.max)))
    return entries


def export(actor: User, entries: QuerySet[AuditEntry]) -> Table:
    require(actor, Role.OFFICE)
    if entries.count() > MOST_EXPORTED:
        message = gettext("An export holds up to %(most)s entries. Narrow the dates.")
        raise Refusal(message % {"most": f"{MOST_EXPORTED:,}"})
    rows = list(_rows(entries))
    audit.record(actor, gettext_noop("Exported the audit log"), rows=len(rows))
    return Table(COLUMNS, rows)


def _about(students: QuerySet[Student]) -> Q:
    found = Q(actor__in=rows_of("accounts.User", students))
    for label in SUBJECTS:
        ids = rows_of(label, students).values(as_text=Cast("pk", CharField()))
        found |= Q(subject_type=label.lower(), subject_id__in=ids)
    # SQLite cannot search within a JSON list, and such entries are few.
    theirs = {key: set(rows_of(label, students).values_list("pk", flat=True)) for key, label in LISTS.items()}
    listing = AuditEntry.objects.filter(detail__has_any_keys=list(LISTS)).values_list("pk", "detail")
    among = [pk for pk, detail in listing if any(theirs[key] & set(detail.get(key, ())) for key in LISTS)]
    return found | Q(pk__in=among)


def _rows(entries: QuerySet[AuditEntry]) -> Iterator[tuple[Any, ...]]:
    remaining = entries.iterator()
    while batch := list(islice(remaining, 2000)):
        for entry, subject in audit.with_subjects(batch):
            who = entry.actor.username if entry.actor else gettext("Command line")
            record = f"{entry.subject_type} {entry.subject_id}".strip()
            detail = " ".join(f"{key}={value}" for key, value in entry.detail.items())
            yield entry.at, who, entry.action_label, subject, record, detail
