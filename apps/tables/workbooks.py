"""The pages of a workbook, as sheets of text."""

import subprocess
import sys
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook

from apps.accounts.refusal import Refusal
from apps.tables import weighing
from apps.tables.phrases import phrase as _
from apps.tables.sheets import TOP_ROWS, NotATable, Sheet
from apps.tables.text import Record
from apps.tables.unpacking import File

_LAST = datetime(9999, 12, 31)


def pages_of(file: File) -> list[Sheet]:
    _require_fit(file)
    try:
        with file.path.open("rb") as stream:
            workbook = CalamineWorkbook.from_filelike(stream)
        pages = weighing.shown_pages(workbook)
        size = file.path.stat().st_size
        return [
            WorkbookSheet(workbook, page, f"{file.name} [{page}]" if pages[1:] else file.name, size)
            for page in pages
        ]
    except CalamineError as error:
        raise NotATable(file.name) from error


class WorkbookSheet(Sheet):
    def __init__(self, workbook: CalamineWorkbook, page: str, name: str, size: int) -> None:
        self.name, self.size = name, size
        self._page = workbook.get_sheet_by_name(page, load_merged_cells=True)
        self.top = list(islice(self.records(0), TOP_ROWS))

    def records(self, after: int) -> Iterator[Record]:
        if not (self._page.start and self._page.end):
            return
        # A cell merged down several rows, as colleges often are, belongs to each of them.
        merged: dict[int, list[tuple[int, int]]] = {}
        for (first, column), (last, _right) in self._page.merged_cell_ranges or ():
            merged.setdefault(first, []).append((column - self._page.start[1], last))
        carried: list[tuple[int, int, str]] = []
        height = self._page.end[0] + 1
        as_text = lru_cache(10_000, typed=True)(_as_text)
        for index, values in enumerate(self._page.iter_rows()):
            cells = [value if isinstance(value, str) else as_text(value) for value in values]
            if carried or index in merged:
                carried = [(at, last, cell) for at, last, cell in carried if last >= index]
                carried += [
                    (at, last, cells[at]) for at, last in merged.get(index, ()) if 0 <= at < len(cells)
                ]
                for at, _last, cell in carried:
                    cells[at] = cell
            self.share_read = index / height
            if index >= after:
                yield index + 1, cells


def _require_fit(file: File) -> None:
    with file.path.open("rb") as stream:
        command = [sys.executable, "-P", weighing.__file__]
        code = subprocess.run(command, stdin=stream, capture_output=True).returncode
    if code == weighing.UNREADABLE:
        raise NotATable(file.name)
    if code != weighing.FITS:
        message = _(
            "%(file)s is too large to open. Delete any stray cells far from the table, or save it as .csv."
        )
        raise Refusal(message % {"file": file.name})


def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Excel keeps 15 digits, so a longer number is shown the way that marks it as ruined.
        return f"{value:.14E}" if abs(value) >= 1e15 else f"{value:.15g}"
    if isinstance(value, time):
        return _as_text(datetime.combine(date(2000, 1, 1), value))[-8:]
    if isinstance(value, datetime):
        return f"{min(value, _LAST) + timedelta(milliseconds=500):%Y-%m-%d %H:%M:%S}"
    return str(value)
