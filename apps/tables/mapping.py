"""Finding a sheet's headings, and which field each of them is."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from apps.tables.cleaning import narrow, tidy
from apps.tables.importer import Field
from apps.tables.phrases import wordings
from apps.tables.sheets import Sheet

_TOTALS = re.compile(
    r"(合\s?计|总\s?计|小\s?计|汇总|总数|共计?\s?\d|(grand |sub-?)?totals?\b|sum\b(?! [a-z]))", re.IGNORECASE
)
_BILINGUAL = re.compile("([一-鿿]+)[/|]?([a-z]+)")


@dataclass
class Layout:
    """A sheet, and where its fields are."""

    sheet: Sheet
    line: int  # The last line of the headings.
    headings: list[str]
    columns: dict[str, int] = field(default_factory=dict)

    @property
    def signature(self) -> str:
        return hashlib.sha256("\n".join(map(_plain, self.headings)).encode()).hexdigest()

    def heading(self, key: str) -> str:
        return self.headings[self.columns[key]] if key in self.columns else ""

    def find(self, heading: str) -> int | None:
        wanted = _plain(heading)
        return next((at for at, each in enumerate(self.headings) if _plain(each) == wanted), None)

    def repeats_headings(self, cells: Sequence[str]) -> bool:
        """Exports that were printed in pages, or joined end to end, have their headings again."""
        return all(at < len(cells) and tidy(cells[at]) == self.headings[at] for at in self.columns.values())


class Guesser:
    def __init__(self, fields: Sequence[Field], chosen: Iterable[str]) -> None:
        self._known = {
            each.key: [_plain(name) for name in (*each.headings, each.key, *wordings(each.label).values())]
            for each in fields
        }
        self._all = {name for names in self._known.values() for name in names} | set(map(_plain, chosen))
        self._all.discard("")

    def recognise(self, cells: list[str]) -> int:
        return len({cell for cell in cells if len(cell) < 200 and self._all.intersection(self._forms(cell))})

    def layout(self, sheet: Sheet) -> Layout | None:
        """The headings are the row with most known names or, failing that, the first of the fullest rows."""
        filled = [(line, cells) for line, cells in sheet.top if any(map(tidy, cells))]
        if not filled:
            return None
        line, cells = max(filled, key=lambda row: (self.recognise(row[1]), sum(map(bool, row[1]))))
        following = next((start for start, _ in sheet.top if start > line), line + 1)
        return Layout(sheet, following - 1, _distinct([tidy(cell) for cell in cells]))

    def guess(self, layout: Layout, settled: Mapping[str, int | None]) -> dict[str, list[int]]:
        """Each field's likeliest columns: several if they share its best heading."""
        guesses = {key: [] if at is None else [at] for key, at in settled.items()}
        forms = [self._forms(heading) for heading in layout.headings]
        for key, names in self._known.items():
            if key not in guesses:
                taken = {at for columns in guesses.values() for at in columns}
                free = [at for at in range(len(forms)) if at not in taken]
                matches = ([at for at in free if name in forms[at]] for name in names)
                guesses[key] = next(filter(None, matches), [])
        return guesses

    def _forms(self, heading: str) -> list[str]:
        """As it is, without a bracketed ending, and the Chinese half of one such as 学号/Student ID."""
        plain = _plain(heading)
        bare = re.sub(r"[(\[【].*|/[元分]$", "", plain)
        halves = _BILINGUAL.fullmatch(bare)
        return [plain, bare, halves[1]] if halves and halves[2] in self._all else [plain, bare]


def is_totals(cells: Sequence[str]) -> bool:
    return bool(_TOTALS.match(next(filter(None, map(tidy, cells)), "")))


def _plain(heading: str) -> str:
    return re.sub(r"[\s_*:.\-]", "", narrow(tidy(heading))).casefold()


def _distinct(headings: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    named = []
    for heading in headings:
        seen[heading] += 1
        named.append(f"{heading} ({seen[heading]})" if heading and seen[heading] > 1 else heading)
    return named
