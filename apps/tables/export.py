"""The one way a table goes out: as .csv for programs, or as .xlsx for people."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from numbers import Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, TYPE_CHECKING, Any

import xlsxwriter
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

EXCEL_ROWS = 1_048_576
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True)
class Column:
    key: str
    heading: "StrOrPromise"


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Iterable[Sequence[Any]]


def write_table(table: Table, path: Path | str) -> None:
    """Write the format that the suffix names. The file appears whole or not at all."""
    path = Path(path)
    write, _ = _format(path.name)
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            draft = Path(folder, "table")
            with draft.open("wb") as stream:
                write(table, stream)
            draft.replace(path)
    except OSError as error:
        message = gettext("%(path)s cannot be written: %(why)s")
        raise Refusal(message % {"path": path, "why": error.strerror}) from error


def table_response(table: Table, filename: str) -> HttpResponse:
    write, _ = _format(filename)
    stream = io.BytesIO()
    write(table, stream)
    return download(stream.getvalue(), filename)


def download(content: bytes, filename: str) -> HttpResponse:
    _, content_type = _format(filename)
    disposition = content_disposition_header(True, re.sub(r"[\x00-\x1f/\\]", "-", filename))
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def _format(name: str) -> tuple[Callable[[Table, IO[bytes]], None], str]:
    match Path(name).suffix.lower():
        case ".csv":
            return _write_csv, "text/csv; charset=utf-8"
        case ".xlsx":
            return _write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    raise Refusal(gettext("The file's name must end in .csv or .xlsx."))


def _write_csv(table: Table, stream: IO[bytes]) -> None:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")
    writer = csv.writer(text)
    writer.writerow(column.key for column in table.columns)
    for row in table.rows:
        cells = map(cell_value, row)
        writer.writerow(
            f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in cells
        )
    text.detach()


def _write_xlsx(table: Table, stream: IO[bytes]) -> None:
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        bold, as_text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for at, column in enumerate(table.columns):
            sheet.write_string(0, at, str(cell_value(column.heading)), bold)
        line = 0
        for line, row in enumerate(table.rows, start=1):
            if line >= EXCEL_ROWS:
                raise Refusal(gettext("This table has more rows than Excel can hold. Export it as .csv."))
            for at, cell in enumerate(map(cell_value, row)):
                if not isinstance(cell, str):
                    sheet.write(line, at, cell)
                elif cell:
                    sheet.write_string(line, at, cell, as_text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, line, len(table.columns) - 1)
        sheet.autofit(400)


def cell_value(value: Any) -> str | float:
    if value is None or isinstance(value, bool):
        return "" if value is None else value
    if isinstance(value, Real | Decimal):
        if not math.isfinite(value):
            return ""
        return int(float(value)) if value == int(float(value)) else float(value)
    if isinstance(value, datetime):
        return f"{timezone.localtime(value) if value.tzinfo else value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, list | tuple):
        return ";".join(str(cell_value(each)) for each in value)
    return _CONTROL.sub("", str(value))
