"""Importing card exports. Each is kept whole: overlaps are settled when the files are read."""

import os
import shutil
from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING

from django.db import transaction
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.cards.columns import FIELDS
from apps.cards.holdings import distinct_files
from apps.cards.models import CardFile, Meaning
from apps.cards.numbers import card_owners, roster_numbers
from apps.cards.row_types import Meanings, rows_by_type
from apps.cards.services import classify_types
from apps.tables.importer import Field, Importer
from apps.tables.models import Import
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading

if TYPE_CHECKING:
    from apps.cards.staging import Staged

UNKNOWN_SHARE = 0.02
# Refunds written as purchases of the other sign are a few in a hundred.
DOUBTFUL_SIGN_SHARE = 0.34
# With fewer purchases than this, a file may hold nothing but such refunds.
FEW_PURCHASES = 20
LATER = "later"
TYPE = "type:"  # Starts the key of an answer about a type of row.

_COUNTED = {
    Meaning.PURCHASE: gettext_noop("Purchases"),
    Meaning.REFUND: gettext_noop("Refunds"),
    Meaning.TOPUP: gettext_noop("Top-ups"),
    Meaning.SUBSIDY: gettext_noop("Subsidies"),
    Meaning.ADMIN: gettext_noop("Card administration"),
    None: gettext_noop("Rows of unknown type"),
}


class CardImporter(Importer[list["Staged"]]):
    title = _("Card transactions")
    description = _("The card system's export, as it comes. Exports may overlap: nothing is counted twice.")
    symbol = "credit-card"
    position = 40
    fields = FIELDS
    related_pages = {"cards:merchants": _("Merchants"), "cards:row_types": _("Types of row")}
    undone_in_order = False
    max_bytes = 8 * 1024**3

    def __init__(self) -> None:
        self._classified: dict[str, str] = {}

    def missing(self, fields: Sequence[Field], found: Collection[str]) -> Collection[str]:
        alternatives = (("number", "card"), ("time", "date"), ("amount",))
        return [keys[0] for keys in alternatives if not any(key in found for key in keys)]

    def known_numbers(self) -> Collection[str]:
        return roster_numbers()

    def prepare(self, reading: Reading) -> list["Staged"]:
        from apps.cards.staging import stage  # Loads NumPy and Arrow.

        meanings, answered = Meanings(), _meanings_with_answers(reading)
        plan = [each for layout in reading.layouts if (each := stage(reading, layout, answered)).file.rows]
        self._classified = _ask_about_types(reading, [each.file for each in plan], meanings)
        meanings.stated |= self._classified
        usual_sign = meanings.usual_sign([*distinct_files(), *(each.file for each in plan)])
        for each in plan:
            each.file.stated_sign = _ask_about_sign(reading, each.file, meanings, usual_sign)
            if not each.has_times:
                text = _("%(file)s has dates but no times of day, so its meals cannot be recognised.")
                choices = {"none": _("Import it all the same, as spending only")}
                reading.ask("times", text % {"file": each.file.name}, choices)
        if plan:
            _summarise(reading, plan, meanings)
        if not all(each.has_merchants for each in plan):
            reading.note(_("No column names the merchant, so purchases count as spending but not as meals."))
        return plan

    def commit(self, actor: User, upload: Import, plan: list["Staged"]) -> None:
        if self._classified:
            classify_types(actor, self._classified)
        for each in plan:
            each.file.upload = upload
            each.file.save()
        for each in plan:
            each.file.path.parent.mkdir(mode=0o700, exist_ok=True)
            shutil.move(each.path, each.file.path)
            with each.file.path.open("r+b") as stream:
                os.fsync(stream.fileno())

    def abandon(self, plan: list["Staged"]) -> None:
        for each in plan:
            if (
                each.file.path.is_file()
                and not CardFile.objects.filter(stored_as=each.file.stored_as).exists()
            ):
                each.file.path.unlink()

    def undo(self, actor: User, upload: Import) -> None:
        files = CardFile.objects.filter(upload=upload)
        for file in files:
            transaction.on_commit(partial(file.path.unlink, missing_ok=True), robust=True)
        files.delete()


def _meanings_with_answers(reading: Reading) -> Meanings:
    """So that the preview shows rows as the office has just classified them."""
    meanings = Meanings()
    for key, answer in reading.upload.answers.items():
        if key.startswith(TYPE) and answer in Meaning.values and not meanings(name := key.removeprefix(TYPE)):
            meanings.stated[name] = answer
    return meanings


def _ask_about_types(reading: Reading, files: list[CardFile], meanings: Meanings) -> dict[str, str]:
    """Ask about the commonest unknown types, until those left are a small share of the rows."""
    rows = rows_by_type(files)
    unknown = [(name, count) for name, count in rows.most_common() if meanings(name) is None]
    left, classified = sum(count for _name, count in unknown), {}
    choices: dict[str, Text] = {LATER: _("Decide later: keep them, counting towards nothing")}
    choices |= {meaning.value: meaning.label for meaning in Meaning}
    for name, count in unknown:
        if left <= UNKNOWN_SHARE * rows.total():
            break
        if name:
            text = _("Rows of the type “%(type)s”: %(count)s of %(rows)s. What are they?")
        else:
            text = _("Rows with no type: %(count)s of %(rows)s. What are they?")
        text %= {"type": name, "count": f"{count:,}", "rows": f"{rows.total():,}"}
        if (answer := reading.ask(TYPE + name, text, choices)) != LATER:
            classified[name] = answer
        left -= count
    return classified


def _ask_about_sign(reading: Reading, file: CardFile, meanings: Meanings, usual_sign: int) -> int | None:
    above, below = meanings.purchase_signs(file.rows_by_type)
    is_mixed = min(above, below) > DOUBTFUL_SIGN_SHARE * (above + below)
    is_odd = 0 < above + below < FEW_PURCHASES and meanings.purchase_sign(file) != usual_sign
    if not (is_mixed or is_odd):
        return None
    text = _("Purchases in %(file)s: %(above)s above zero, %(below)s below. Which are spending?")
    choices = {
        "positive": _("Those above zero. The others are refunds"),
        "negative": _("Those below zero. The others are refunds"),
    }
    answer = reading.ask("spending", text % {"file": file.name, "above": above, "below": below}, choices)
    return 1 if answer == "positive" else -1


def _summarise(reading: Reading, plan: list["Staged"], meanings: Meanings) -> None:
    rows = rows_by_type(each.file for each in plan)
    for meaning, label in _COUNTED.items():
        if names := [name for name, _count in rows.most_common() if meanings(name) == meaning]:
            reading.count(label, sum(rows[name] for name in names), filter(None, names))
    owners = card_owners()
    holders = {owners.get(holder, holder) for each in plan for holder in each.holders}
    strangers = sorted(holders - reading.known_numbers)
    reading.count(gettext_noop("Students on the roster"), len(holders) - len(strangers))
    reading.count(gettext_noop("Card holders not on the roster"), len(strangers), strangers)
    days = {day for each in plan for day in each.file.rows_by_day}
    reading.note(_("The rows run from %(first)s to %(last)s.") % {"first": min(days), "last": max(days)})
    if any(days.intersection(held) for held in CardFile.objects.values_list("rows_by_day", flat=True)):
        reading.note(_("Some of these days are already held. Rows that are in both files count once."))
    if any(meanings(name) is None for name in rows):
        reading.note(
            _("Rows of unknown type count towards nothing until you classify them under “Types of row”.")
        )
    if strangers:
        reading.note(_("Other holders' rows are kept, and count once a roster or card table names them."))
