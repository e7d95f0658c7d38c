"""Reading the shape of someone else's workbook, and filling it in."""

import re
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import ParseError

from django.utils.translation import gettext
from openpyxl import Workbook, load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.xml.constants import MAX_COLUMN, MAX_ROW
from openpyxl.xml.functions import iterparse

from apps.accounts.refusal import Refusal
from apps.outcomes.models import Template

MOST_UNPACKED_BYTES = 10 * 1024**2
MOST_COLUMNS = 200
MOST_CELLS = 200_000
TOP_ROWS = 20
AS_TEXT = "@"

Value = str | float


@dataclass(frozen=True)
class Shape:
    workbook: bytes
    sheet: str
    headings: dict[int, str]
    first_row: int
    footer_row: int | None


def shape_of(content: bytes, first_row: int | None = None) -> Shape:
    """Finds the headings, and empties the rows under them of examples and last year's students."""
    workbook = _open(content)
    shown = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    tops = [
        (sheet, row, cells) for sheet in shown for row, cells in _filled(sheet).items() if row <= TOP_ROWS
    ]
    widest = max((len(cells) for *_, cells in tops), default=0)
    if not 2 <= widest <= MOST_COLUMNS:
        raise Refusal(gettext("No row of 2 to 200 headings was found in this workbook's first 20 rows."))
    # The first row that is nearly the widest: a filled row may have a cell under a missing heading.
    sheet, top, _ = next(each for each in tops if len(each[2]) >= 0.75 * widest)
    merges = [merge for merge in sheet.merged_cells.ranges if merge.min_row <= top <= merge.max_row]
    above = min([top, *(merge.min_row for merge in merges)])
    last = max([top, *(merge.max_row for merge in merges)])
    if first_row is not None and first_row <= last:
        raise Refusal(gettext("The headings end on row %(row)s. Students start below it.") % {"row": last})
    headings, first_row = _headings(sheet, above, last), first_row or last + 1
    footer_row = _empty(sheet, first_row, len(headings))
    return Shape(_saved(workbook), sheet.title, headings, first_row, footer_row)


def fill(template: Template, rows: Sequence[Mapping[int, Value]], *, other_sheets: bool) -> bytes:
    """Each row is by column position, and takes the look of the template's first row for students."""
    workbook = _open(bytes(template.workbook))
    sheet, first = workbook[template.sheet], template.first_row
    if template.footer_row:
        _move_down(sheet, template.footer_row, first + len(rows) - template.footer_row)
    looks = {position: _looks(sheet, first, position) for position in (rows[0] if rows else ())}
    height = sheet.row_dimensions[first].height
    for line, row in enumerate(rows, start=first):
        sheet.row_dimensions[line].height = height
        for position, value in row.items():
            cell: Any = sheet.cell(line, position)
            is_text = isinstance(value, str)
            cell._style = copy(looks[position][is_text])
            if value != "":
                cell.value = value
                # Left alone, openpyxl takes "=1+1" for a formula and "#N/A" for an error.
                cell.data_type = "s" if is_text else "n"
    if not other_sheets:
        _drop_other_sheets(workbook, sheet)
    return _saved(workbook)


def _open(content: bytes) -> Workbook:
    too_large = Refusal(gettext("This is too large for a template. Delete its rows of students first."))
    if len(content) > Template.MOST_BYTES:
        raise too_large
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                raise too_large
            if sum(_cells_in(archive, name) for name in archive.namelist()) > MOST_CELLS:
                raise too_large
        with warnings.catch_warnings(action="ignore"):
            return load_workbook(BytesIO(content), keep_links=False, rich_text=True)
    except Refusal:
        raise
    except Exception:  # A damaged workbook can raise nearly anything.
        message = gettext("This is not an .xlsx workbook. Open it, and save it as .xlsx without a password.")
        raise Refusal(message) from None


def _cells_in(archive: zipfile.ZipFile, name: str) -> int:
    """As many as openpyxl would make, which is one for each cell of a merged, linked or annotated range."""
    cells = 0
    with archive.open(name) as part, suppress(ParseError):  # Pictures are not XML.
        for _, element in iterparse(part):
            tag = element.tag.rpartition("}")[2]
            cells += tag == "c"
            if tag in ("mergeCell", "hyperlink", "comment") and element.get("ref"):
                left, top, right, bottom = range_boundaries(element.get("ref"))
                columns, rows = (
                    range(left or 1, (right or MAX_COLUMN) + 1),
                    range(top or 1, (bottom or MAX_ROW) + 1),
                )
                cells += len(columns) * len(rows)
            element.clear()
    return cells


def _saved(workbook: Workbook) -> bytes:
    stream = BytesIO()
    workbook.save(stream)
    return stream.getvalue()


def _filled(sheet: Any) -> dict[int, dict[int, str]]:
    """By row and column. `iter_rows` would make every cell up to a stray one in the far corner."""
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None and (text := " ".join(str(cell.value).split())):
            rows.setdefault(row, {})[column] = text
    return rows


def _headings(sheet: Worksheet, first: int, last: int) -> dict[int, str]:
    """A heading merged across columns belongs to each, before the column's own."""
    filled = _filled(sheet)
    for merge in sheet.merged_cells.ranges:
        if first <= merge.min_row < last and (text := filled.get(merge.min_row, {}).get(merge.min_col)):
            filled[merge.min_row] |= dict.fromkeys(
                range(merge.min_col, merge.max_col + 1)[:MOST_COLUMNS], text
            )
    rows = [filled.get(row, {}) for row in range(first, last + 1)]
    columns = sorted({column for row in rows for column in row})[:MOST_COLUMNS]
    return {at: " ".join(row[at] for row in rows if at in row) for at in columns}


def _empty(sheet: Worksheet, first_row: int, width: int) -> int | None:
    """Returns where the footer begins: the last lines, if each has few cells and is laid out as prose."""
    filled = {row: cells for row, cells in _filled(sheet).items() if row >= first_row}
    wide = {merge.min_row for merge in sheet.merged_cells.ranges if merge.max_col > merge.min_col}
    footer_row = None
    for row, cells in reversed(filled.items()):
        is_prose = row in wide or any(re.search("[:：]", text) for text in cells.values())
        if not (is_prose and len(cells) <= width / 2):
            break
        footer_row = row
    for merge in list(sheet.merged_cells.ranges):
        if merge.max_row >= first_row and merge.min_row < (footer_row or merge.max_row + 1):
            sheet.unmerge_cells(merge.coord)
    for row, cells in filled.items():
        for column in cells if row < (footer_row or row + 1) else ():
            cell: Any = sheet.cell(row, column)
            cell.value = cell.comment = cell.hyperlink = None
    if footer_row == first_row:
        _move_down(sheet, first_row, 1)
        return first_row + 1
    return footer_row


def _move_down(sheet: Any, start: int, by: int) -> None:
    if by <= 0:
        return
    # `insert_rows` would make every cell up to a stray one in the far corner.
    for row, column in sorted((at for at in sheet._cells if at[0] >= start), reverse=True):
        if row + by > MAX_ROW:
            del sheet._cells[row, column]
        else:
            sheet._move_cell(row, column, by, 0)
    merges = list(sheet.merged_cells.ranges)
    for merge in merges:
        merge.shift(row_shift=by if merge.min_row >= start else 0)
    sheet.merged_cells.ranges = set(merges)
    heights = {row: each.height for row, each in sheet.row_dimensions.items() if row >= start}
    for row in sorted(heights, reverse=True):
        sheet.row_dimensions[row + by].height, sheet.row_dimensions[row].height = heights[row], None
    sheet.print_area = None


def _looks(sheet: Worksheet, row: int, position: int) -> tuple[Any, Any]:
    """The cell's style for a number and for text. Copying it whole is many times faster than by parts."""
    cell: Any = sheet.cell(row, position)
    for_number = copy(cell._style)
    cell.number_format = AS_TEXT
    return for_number, copy(cell._style)


def _drop_other_sheets(workbook: Workbook, sheet: Worksheet) -> None:
    """They may hold anyone's data. The lists that the sheet's drop-downs draw on stay."""
    lists = [str(rule.formula1) for rule in sheet.data_validations.dataValidation]
    lists += [name.attr_text or "" for key, name in workbook.defined_names.items() if key in " ".join(lists)]
    for other in workbook.worksheets:
        if other is not sheet and not any(other.title in formula for formula in lists):
            workbook.remove(other)
    workbook.active = sheet
