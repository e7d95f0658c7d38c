"""One pass over an upload: what an importer's `prepare` works with."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from apps.accounts.models import User
from apps.tables.cleaning import Ruined, Unreadable, identifier, tidy
from apps.tables.importer import STUDENT_NUMBER, Field
from apps.tables.mapping import Layout, is_totals
from apps.tables.masking import with_numbers_masked
from apps.tables.models import Import
from apps.tables.phrases import Phrase, Text
from apps.tables.phrases import phrase as _
from apps.tables.report import EXAMPLES, Count, Question, Report
from apps.tables.zeros import Zeros

FIRST_ROWS = 8
MAX_LISTED = 20_000
# Past both of these, the file was more likely misunderstood than dirty.
UNREADABLE_ROWS, UNREADABLE_SHARE = 10, 0.02


@dataclass(slots=True)
class Row:
    """`row[key]` is a field's cleaned value: `None` if the cell is empty or the file lacks the column."""

    layout: Layout
    line: int
    values: dict[str, Any]
    cells: list[str]

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def has(self, key: str) -> bool:
        return key in self.layout.columns

    @property
    def others(self) -> dict[str, str]:
        """The tidied cells that no field took, by heading."""
        taken = self.layout.columns.values()
        pairs = enumerate(zip(self.layout.headings, self.cells, strict=False))
        return {heading: tidy(cell) for at, (heading, cell) in pairs if heading and at not in taken}


class Reading:
    def __init__(self, actor: User, upload: Import, scratch: Path, progress: Callable[[float], None]) -> None:
        self.upload, self.actor, self.round_name = upload, actor, upload.round_name
        self.scratch = scratch  # Lasts until `commit` has returned.
        self.fields = upload.importer.fields_for(upload.round_name)
        self.layouts: list[Layout] = []
        self.report = Report()
        self.left_out: list[tuple[str, int, Text]] = []
        self.unreadable = 0
        self._first_fault: tuple[int, Text] = (0, "")
        self._progress = progress
        self._identifiers: set[str] = set()
        # Most columns have few distinct cells.
        self._cleaners = {each.key: cache(partial(self.clean, each)) for each in self.fields}

    def rows(self) -> Iterator[Row]:
        """The readable rows of every sheet and zip member, once. The others are left out, with reasons."""
        for layout in self.layouts:
            for line, cells in layout.sheet.records(layout.line):
                if line % 1000 == 0:
                    self.advance(layout)
                if row := self.row(layout, line, cells):
                    yield row

    def has(self, key: str) -> bool:
        """Whether every sheet has this column."""
        return all(key in layout.columns for layout in self.layouts)

    def leave_out(self, row: Row, reason: Text) -> None:
        self.list_left_out(row.layout, row.line, reason)

    def ask(self, key: str, text: Text, choices: Mapping[str, Text]) -> str:
        """The office's answer. Until it has one this is the first choice, and nothing will be committed.

        On the command line the answer is given as `--answer KEY=CHOICE`.
        """
        answer = self.upload.answers.get(key)
        answer = answer if answer in choices else None
        if all(question.key != key for question in self.report.questions):
            self.report.questions.append(Question(key, text, list(choices.items()), answer))
        return next(iter(choices)) if answer is None else str(answer)

    def count(self, label: str, count: int, examples: Iterable[Text] = ()) -> None:
        """Add a figure, such as joiners, to the preview and the result. Mark `label` with `gettext_noop`."""
        self.report.counts.append(Count(label, count, list(islice(examples, EXAMPLES))))

    def note(self, sentence: Text) -> None:
        if str(sentence) not in map(str, self.report.notes):
            self.report.notes.append(sentence)

    # What follows serves `rows`, and importers that read in bulk.

    def row(self, layout: Layout, line: int, cells: list[str]) -> Row | None:
        """One record, counted and cleaned, unless it is no data or is left out."""
        if not self.is_data(layout, line, cells):
            return None
        self.report.rows += 1
        cells += [""] * (len(layout.headings) - len(cells))
        values = dict.fromkeys(self._cleaners)
        try:
            for key, clean in self._cleaners.items():
                if key in layout.columns:
                    values[key] = clean(cells[layout.columns[key]])
        except Unreadable as error:
            self.reject(layout, line, error)
            return None
        if len(self.report.first_rows) < FIRST_ROWS:
            shown = [each for each in self.fields if each.key in self.layouts[0].columns]
            self.show([each.label for each in shown], [values[each.key] for each in shown])
        return Row(layout, line, values, cells)

    def is_data(self, layout: Layout, line: int, cells: list[str]) -> bool:
        """False for empty rows and repeated headings, and for totals and overlong rows, which are listed."""
        if not any(map(tidy, cells)) or layout.repeats_headings(cells):
            return False
        if is_totals(cells):
            self.list_left_out(layout, line, _("This row holds totals."))
        elif any(map(tidy, cells[len(layout.headings) :])):
            self.reject(layout, line, Unreadable(_("This row has more cells than there are headings.")))
        else:
            return True
        self.report.rows += 1
        return False

    def clean(self, field: Field, cell: str) -> Any:
        if cell := tidy(cell):
            value = field.clean(cell)
            if field.clean is identifier:
                self._identifiers.add(value)
            return self._with_zeros(value) if field.key == STUDENT_NUMBER.key else value
        if field.required and not field.may_be_empty:
            raise Unreadable(_("“%(column)s” is empty.") % {"column": field.label})
        return None

    def reject(self, layout: Layout, line: int, error: Unreadable) -> None:
        self.list_left_out(layout, line, error.reason)
        if not isinstance(error, Ruined):
            if not self.unreadable:
                self._first_fault = line, error.reason
            self.unreadable += 1
            return
        text = _(
            "Line %(line)s: %(reason)s The lost digits cannot be recovered. It is best to export the file "
            "again with that column as text, and not to save it from Excel."
        )
        choices = {"skip": _("Import the file without such rows")}
        self.ask("ruined", text % {"line": line, "reason": error.reason}, choices)

    def show(self, labels: Sequence[Text], values: Sequence[object]) -> None:
        if len(self.report.first_rows) < FIRST_ROWS:
            self.report.labels = list(labels)
            shown = (getattr(value, "label", value) for value in values)
            self.report.first_rows.append(["" if value is None else Phrase(str, value) for value in shown])

    def advance(self, current: Layout) -> None:
        sizes = [layout.sheet.size for layout in self.layouts]
        done = sum(sizes[: self.layouts.index(current)]) + current.sheet.size * current.sheet.share_read
        self._progress(done / sum(sizes))

    def bookmark(self) -> Callable[[], None]:
        """Returns a function that forgets the rows read from now on, so that they can be read again."""
        report = self.report
        tallies = report.rows, report.left_out, self.unreadable
        listed, shown = len(self.left_out), len(report.first_rows)

        def go_back() -> None:
            report.rows, report.left_out, self.unreadable = tallies
            del self.left_out[listed:], report.first_rows[shown:]

        return go_back

    def finish(self) -> None:
        self.left_out.sort(key=lambda row: row[:2])
        if self.unreadable > max(UNREADABLE_ROWS, UNREADABLE_SHARE * self.report.rows):
            text = _("%(count)s of %(rows)s rows cannot be read. Line %(line)s, for one: %(reason)s")
            line, reason = self._first_fault if self._first_fault[0] else self.left_out[0][1:]
            text %= {"count": self.unreadable, "rows": self.report.rows, "line": line, "reason": reason}
            self.ask("unreadable", text, {"skip": _("Import the file without such rows")})

    def masked(self, text: Text) -> Text:
        """Any cell may hold a national ID or a phone number, whatever its column was taken for."""
        return Phrase(lambda: with_numbers_masked(str(text), self._student_numbers))

    def mask_numbers(self) -> None:
        self.report.reword(self.masked)
        self.left_out = [(file, line, self.masked(why)) for file, line, why in self.left_out]

    def list_left_out(self, layout: Layout, line: int, reason: Text) -> None:
        self.report.left_out += 1
        if len(self.left_out) < MAX_LISTED:
            self.left_out.append((layout.sheet.name, line, reason))

    @cached_property
    def known_numbers(self) -> frozenset[str]:
        return frozenset(self.upload.importer.known_numbers())

    @cached_property
    def _student_numbers(self) -> frozenset[str]:
        """Asked for only once the rows have been read."""
        return self.known_numbers | self._identifiers

    @cached_property
    def _zeros(self) -> Zeros:
        return Zeros(self.known_numbers)

    def _with_zeros(self, number: str) -> str:
        known = self._zeros.twin(number)
        if known is None:
            return number
        text = _(
            "The file has student number %(number)s where the roster has %(known)s. Spreadsheets often drop "
            "leading zeros. Are such numbers the same students?"
        )
        choices = {"same": _("Yes, they are the same"), "different": _("No, they are different")}
        answer = self.ask("zeros", text % {"number": number, "known": known}, choices)
        return known if answer == "same" else number
