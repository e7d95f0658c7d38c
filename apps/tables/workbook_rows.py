"""A program that turns the workbook on its input into rows of text, under a memory cap.

The reader lays out every cell up to the furthest one, and ends its whole process when memory runs out. So a
tiny file with a stray far cell, or with one long text used many times, would take a worker down with it.

Each line of the output is JSON: a page's name, or a list of that page's next rows with their numbers.
"""

import gc
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY = 4 * 1024**3
MAX_CELLS = 50_000_000
READ, UNREADABLE, TOO_LARGE = 0, 1, 2  # Python itself exits with 1 on an exception.
ROWS_A_LINE = 1000
_LAST = datetime(9999, 12, 31)


def _convert() -> int:
    workbook, pages, cells = CalamineWorkbook.from_filelike(sys.stdin.buffer), [], 0
    # All are held at once, so that the cap also bounds what is written.
    for each in workbook.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
            pages.append(page := workbook.get_sheet_by_name(each.name, load_merged_cells=True))
            cells += (page.total_height + 1) * page.width
            if cells > MAX_CELLS:
                return TOO_LARGE
    for page in pages:
        _write(page.name)
        rows = _rows(page)
        while some := list(islice(rows, ROWS_A_LINE)):
            _write(some)
    return READ


def _rows(page: CalamineSheet) -> Iterator[tuple[int, list[str]]]:
    if not page.start:
        return
    # A cell merged down several rows, as colleges often are, belongs to each of them.
    merged: dict[int, list[tuple[int, int]]] = {}
    for (first, column), (last, _) in page.merged_cell_ranges or ():
        merged.setdefault(first, []).append((column - page.start[1], last))
    carried: list[tuple[int, int, str]] = []
    for index, values in enumerate(page.iter_rows()):
        cells = [value if isinstance(value, str) else _as_text(value) for value in values]
        if carried or index in merged:
            carried = [(at, last, cell) for at, last, cell in carried if last >= index]
            carried += [(at, last, cells[at]) for at, last in merged.get(index, ()) if 0 <= at < len(cells)]
            for at, _, cell in carried:
                cells[at] = cell
        if any(cells):
            yield index + 1, cells


@lru_cache(10_000, typed=True)
def _as_text(value: object) -> str:
    if isinstance(value, float):
        # Excel keeps 15 digits, so a longer number is shown the way that marks it as ruined.
        return f"{value:.14E}" if abs(value) >= 1e15 else f"{value:.15g}"
    if isinstance(value, time):
        return _as_text(datetime.combine(date(2000, 1, 1), value))[-8:]
    if isinstance(value, datetime):
        return f"{min(value, _LAST) + timedelta(milliseconds=500):%Y-%m-%d %H:%M:%S}"
    return str(value)


def _write(value: object) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False, check_circular=False).encode() + b"\n")


def _cap_memory() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such cap, and a lower one may be in force.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the file.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


if __name__ == "__main__":
    _cap_memory()
    gc.disable()  # Rows make no cycles.
    try:
        sys.exit(_convert())
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:
        sys.exit(TOO_LARGE if "Cell limit" in str(error) else UNREADABLE)
