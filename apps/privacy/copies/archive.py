"""A student's data as one zip file."""

import io
import json
import re
import zipfile
from collections import Counter
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Model
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import Role, User
from apps.accounts.notifications import notify
from apps.campus.models import Student
from apps.cards.holdings import distinct_files
from apps.privacy import inventory
from apps.privacy.copies.readable import sections
from apps.questionnaires.models import COUNTED, Attachment
from apps.tables.export import Column, Table, table_response

CARD_COLUMNS = [
    Column("time", _("Date and time")),
    Column("type", _("Type of row")),
    Column("amount", _("Amount, ¥")),
    Column("merchant", _("Merchant")),
    Column("category", _("Category")),
    Column("balance", _("Balance")),
]


def own_copy(actor: User) -> bytes:
    require(actor, Role.STUDENT)
    student = Student.objects.get(user=actor)
    content = _archive(student, full=False, private=True)
    audit.record(actor, gettext_noop("Downloaded their own data"), student)
    return content


def full_copy(actor: User, student: Student) -> bytes:
    """With staff's notes and the estimates. What is kept from staff is in it only on the command line."""
    require(actor, Role.OFFICE)
    content = _archive(student, full=True, private=actor.pk is None)
    with transaction.atomic():
        audit.record(actor, gettext_noop("Made a full copy of a student's data"), student)
        message = gettext_noop("The aid office has made a full copy of your data.")
        notify([student.user], message, reverse("privacy:own"))
    return content


def _archive(student: Student, *, full: bool, private: bool) -> bytes:
    files = Attachment.objects.filter(application__enrolment__student=student)
    if not private:
        files = files.filter(submitted=True, application__status__in=COUNTED)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        context = {"sections": sections(student, mask=False, private=private)}
        archive.writestr("about-you.html", render_to_string("privacy/copy.html", context))
        if full:
            records = _records(student, private)
            text = json.dumps(records, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
            archive.writestr("records.json", text)
        if private and (rows := _card_rows(student)):
            archive.writestr("card.xlsx", table_response(Table(CARD_COLUMNS, rows), "card.xlsx").content)
        for number, file in enumerate(files, start=1):
            name = re.sub(r'[\\/:*?"<>|]', "-", file.name)
            if file.path.is_file():
                archive.write(file.path, f"files/{number}-{name}")
    return stream.getvalue()


def _records(student: Student, private: bool) -> dict[str, list[dict[str, Any]]]:
    students, records = Student.objects.filter(pk=student.pk), {}
    for label, table in inventory.PERSONAL.items():
        if names := f"{table.held} {table.private if private else ''}".split():
            rows = inventory.rows_of(label, students).order_by("pk")
            records[label] = [{"id": row.pk} | {n: _plain(getattr(row, n)) for n in names} for row in rows]
    return records


def _plain(value: Any) -> Any:
    """A link to another of their records is its ID, and any other link is its name."""
    if isinstance(value, Model):
        return value.pk if value._meta.label in inventory.PERSONAL else str(value)
    return value


def _card_rows(student: Student) -> list[tuple[Any, ...]]:
    """As the card system wrote them, of every type. A row that two files have alike is given once."""
    from apps.privacy import card_rows  # Loads Arrow.

    theirs = card_rows.held_by({student.number})
    found: Counter[tuple[Any, ...]] = Counter()
    for file in distinct_files():
        found |= Counter(
            (r["moment"], r["type"], _yuan(r["fen"]), r["merchant"], r["category"], _yuan(r["balance"]))
            for r in card_rows.chosen_rows(file, theirs)
        )
    return sorted(found.elements(), key=lambda row: row[0])


def _yuan(fen: int | None) -> float | None:
    return None if fen is None else fen / 100
