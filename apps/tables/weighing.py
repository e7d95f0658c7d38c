"""A program that opens a workbook under a memory cap, and says by its exit code whether it fits.

The reader lays out every cell up to the furthest one, and ends its whole process when memory runs out. So a
tiny file with a stray far cell, or with one long text used many times, would take a worker down with it.
"""

import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MAX_MEMORY = 4 * 1024**3
MAX_CELLS = 50_000_000
FITS, UNREADABLE, TOO_LARGE = 0, 1, 2  # Python itself exits with 1 on an exception.


def shown_pages(workbook: CalamineWorkbook) -> list[str]:
    return [
        page.name
        for page in workbook.sheets_metadata
        if page.typ == SheetTypeEnum.WorkSheet and page.visible == SheetVisibleEnum.Visible
    ]


def _cap_memory() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such cap, and a lower one may be in force.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A dump would hold the file.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))


def _weigh() -> int:
    workbook, held, cells = CalamineWorkbook.from_filelike(sys.stdin.buffer), [], 0
    for name in shown_pages(workbook):
        held.append(page := workbook.get_sheet_by_name(name))
        cells += (page.total_height + 1) * page.width
        if cells > MAX_CELLS:
            return TOO_LARGE
    return FITS


if __name__ == "__main__":
    _cap_memory()
    try:
        sys.exit(_weigh())
    except MemoryError:
        sys.exit(TOO_LARGE)
    except CalamineError as error:
        sys.exit(TOO_LARGE if "Cell limit" in str(error) else UNREADABLE)
