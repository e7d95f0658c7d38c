"""From the raw rows of one card export to the columns in which it is kept."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from apps.cards.columns import FIELDS
from apps.cards.dialect import Dialect, Purse, stated_unit
from apps.cards.models import Meaning
from apps.cards.moments import MomentReader
from apps.cards.numbers import card_owners, with_zeros
from apps.cards.row_types import Meanings
from apps.tables.batches import Batch
from apps.tables.bulk import BAD, EMPTY, Cleaner, Names, Numbers, nullable
from apps.tables.cleaning import Unreadable, tidy
from apps.tables.dates import Calendar
from apps.tables.mapping import Layout
from apps.tables.phrases import phrase as _
from apps.tables.reading import MAX_LISTED, Reading
from apps.tables.zeros import Zeros

_FIELD = {field.key: field for field in FIELDS}


class Parser:
    def __init__(self, reading: Reading, layout: Layout, dialect: Dialect, meanings: Meanings) -> None:
        self._reading, self._layout, self._meanings = reading, layout, meanings
        self.calendar = Calendar(dialect.order, clock_digits=dialect.clock_digits)
        self.purse = Purse(dialect.unit, dialect.thousands_points)
        self.holders, self.types, self.merchants, self._categories = Names(), Names(), Names(), Names()
        self._known_cards = Zeros([*card_owners(), *reading.known_numbers])
        self._moments = MomentReader(self.calendar)
        self._clean: dict[str, Callable[[str], int | None]] = {
            "number": self._named("number", self.holders),
            "card": self._card,
            "type": self._named("type", self.types, blank=""),
            "merchant": self._named("merchant", self.merchants),
            "category": self._named("category", self._categories),
            "amount": self.purse,
            "deposit": Purse(stated_unit(layout, "deposit") or dialect.unit, dialect.thousands_points),
            "balance": Purse(stated_unit(layout, "balance") or dialect.unit, dialect.thousands_points),
        }
        self._cleaners = {key: Cleaner(clean) for key, clean in self._clean.items()}
        self._signs_are_types = False
        if not {"type", "deposit"} & layout.columns.keys():
            self._signs_are_types = _ask_about_types(reading) == "by-sign"

    def parse(self, batch: Batch) -> dict[str, Numbers]:
        """The usable rows. Names are numbers until `table`, and amounts keep their sign."""
        holder = self._column(batch, "number")
        is_card = holder == EMPTY
        if "card" in batch.cells and is_card.any():
            holder[is_card] = self._cleaners["card"](batch.cells["card"].filter(is_card), batch.encoding)
        amount, row_type = self._amounts_and_types(batch)
        rows = {
            "holder": holder,
            "is_card": is_card,
            "moment": self._moments(batch),
            "type": row_type,
            "fen": amount,
        }
        rows |= {key: self._column(batch, key) for key in ("merchant", "category", "balance")}
        unusable = (holder <= EMPTY) | (amount <= EMPTY)
        for key in ("moment", "type", "merchant", "category"):
            unusable |= rows[key] == BAD
        self._reading.report.rows += len(holder) - int(unusable.sum())
        if not unusable.any():
            return rows
        self._leave_out(batch, np.flatnonzero(unusable), anonymous=holder == EMPTY)
        return {key: column[~unusable] for key, column in rows.items()}

    def table(self, rows: dict[str, Numbers]) -> pa.Table:
        return pa.table(
            {
                "holder": self.holders.column(rows["holder"]),
                "is_card": rows["is_card"],
                "moment": pa.array(rows["moment"] * 1000).view(pa.timestamp("ms")),
                "type": self.types.column(rows["type"]),
                "fen": rows["fen"],
                "merchant": self.merchants.column(rows["merchant"]),
                "category": self._categories.column(rows["category"]),
                "balance": nullable(rows["balance"]),
            }
        )

    def _named(self, key: str, names: Names, blank: str | None = None) -> Callable[[str], int | None]:
        return lambda cell: names.code(self._reading.clean(_FIELD[key], cell) or blank)

    def _card(self, cell: str) -> int | None:
        card = self._reading.clean(_FIELD["card"], cell)
        return self.holders.code(card and with_zeros(self._reading, self._known_cards, card))

    def _column(self, batch: Batch, key: str) -> Numbers:
        if key not in batch.cells:
            return np.full(len(batch.lines), EMPTY)
        return self._cleaners[key](batch.cells[key], batch.encoding)

    def _amounts_and_types(self, batch: Batch) -> tuple[Numbers, Numbers]:
        amount = self._column(batch, "amount")
        is_topup = (amount > 0) & self._signs_are_types
        if "deposit" in batch.cells:
            deposit = self._column(batch, "deposit")
            is_topup = ((amount == 0) | (amount == EMPTY)) & (deposit != 0) & (deposit != EMPTY)
            amount = np.where(is_topup, deposit, amount)
        if "type" in batch.cells:
            row_type = self._column(batch, "type")
        else:
            topup, purchase = (self.types.code(each.value) or 0 for each in (Meaning.TOPUP, Meaning.PURCHASE))
            row_type = np.where(is_topup, topup, purchase)
        if (empty := amount == EMPTY).any():
            # Reporting a card lost needs no amount. A purchase does.
            spending = (Meaning.PURCHASE, Meaning.REFUND)
            needing = [code for name, code in self.types.codes.items() if self._meanings(name) in spending]
            amount[empty & ~np.isin(row_type, needing)] = 0
        return amount, row_type

    def _leave_out(self, batch: Batch, indices: Numbers, anonymous: Numbers) -> None:
        reading, layout = self._reading, self._layout
        room = max(MAX_LISTED - len(reading.left_out), 100)
        for index in indices[:room].tolist():
            line, cells = int(batch.lines[index]), batch.record(index)
            if not reading.is_data(layout, line, cells):
                continue
            reading.report.rows += 1
            if anonymous[index]:
                # A visitor's row is no sign that the file was misread.
                reading.list_left_out(layout, line, _("The row has no student or card number."))
            else:
                reading.reject(layout, line, self._fault(cells))
        unlisted = indices[room:]
        reading.report.rows += len(unlisted)
        reading.report.left_out += len(unlisted)
        reading.unreadable += len(unlisted) - int(anonymous[unlisted].sum())

    def _fault(self, cells: list[str]) -> Unreadable:
        row = dict.fromkeys(_FIELD, "") | {key: tidy(cells[at]) for key, at in self._layout.columns.items()}
        try:
            for key in ("number" if row["number"] else "card", "amount", "deposit"):
                self._clean[key](row[key])
        except Unreadable as error:
            return error
        lacking = _("The row has no time of day.") if row["amount"] else _("The row has no amount.")
        return self._moments.explain(row["date"], row["time"]) or Unreadable(lacking)


def _ask_about_types(reading: Reading) -> str:
    text = _("No column says what each row is, so top-ups could be taken for spending. What are the rows?")
    choices = {
        "purchases": _("All are purchases, or refunds if they have the other sign"),
        "by-sign": _("Those below zero are purchases, and those above are top-ups"),
    }
    return reading.ask("rows", text, choices)
