"""Stretches of days that the same card files hold, and where their summaries are kept.

A summary can always be worked out again, so it is in no backup, and goes as soon as its source might.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import transaction

from apps.accounts.digests import digest
from apps.campus.models import Student
from apps.cards.holdings import card_tables, distinct_files
from apps.cards.models import CardFile

Stretches = dict[tuple[CardFile, ...], list[str]]

# A month in more stretches than this, as with daily exports, is taken whole: each costs a query and a file.
MOST_IN_A_MONTH = 12


def stretches(files: Iterable[CardFile]) -> Stretches:
    """Each day once, under files that include all which hold it, oldest first."""
    holding = defaultdict(list)
    for file in files:
        for day in file.rows_by_day:
            holding[day].append(file)
    found = defaultdict(list)
    for _month, days in groupby(sorted(holding), key=lambda day: day[:7]):
        holders = {day: tuple(holding[day]) for day in days}
        if len(distinct := set(holders.values())) > MOST_IN_A_MONTH:
            together = sorted(set(chain(*distinct)), key=lambda file: file.pk)
            holders = dict.fromkeys(holders, tuple(together))
        for day, each in holders.items():
            found[each].append(day)
    return found


def folder() -> Path:
    return Path(settings.DATA_DIR, "summaries")


class Shelf:
    """A summary's name starts with a digest of whose rows it may hold, by which `tidy` knows a leftover."""

    def __init__(self) -> None:
        self.declined = set(Student.objects.filter(declined_cards=True).values_list("number", flat=True))
        self._holders = digest([sorted(self.declined), card_tables()])

    def label(self, files: Iterable[CardFile]) -> str:
        return digest([self._holders, [file.stored_as.hex for file in files]])


def tidy() -> None:
    """Delete the summaries that an undo, a withdrawal, an erasure or a later export has overtaken."""
    # Listed first, so that one which is made meanwhile is not judged by the state before it.
    if not (kept := list(folder().glob("*.parquet"))):
        return
    shelf = Shelf()
    current = {shelf.label(files) for files in stretches(distinct_files())}
    for path in kept:
        if path.name.partition(".")[0] not in current:
            path.unlink(missing_ok=True)


def tidy_on_commit(**_signal: Any) -> None:
    transaction.on_commit(tidy, robust=True)


def on_student_saved(instance: Student, **_signal: Any) -> None:
    if instance.declined_cards:
        tidy_on_commit()
