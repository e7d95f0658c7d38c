"""The pages of a workbook as sheets. Another process opens it, since that can exhaust the memory."""

import json
import subprocess
import sys
import uuid
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from apps.accounts.refusal import Refusal
from apps.tables import workbook_rows
from apps.tables.phrases import phrase as _
from apps.tables.sheets import TOP_ROWS, NotATable, Sheet
from apps.tables.text import Record
from apps.tables.unpacking import File


class WorkbookSheet(Sheet):
    def __init__(self, name: str, rows: Path) -> None:
        self.name, self._rows, self.size = name, rows, rows.stat().st_size
        self.top = list(islice(self.records(0), TOP_ROWS))

    def records(self, after: int) -> Iterator[Record]:
        with self._rows.open("rb") as stream:
            for some in stream:
                self.share_read = stream.tell() / self.size
                yield from ((line, cells) for line, cells in json.loads(some) if line > after)


def pages_of(file: File, scratch: Path) -> list[Sheet]:
    command = [sys.executable, "-P", workbook_rows.__file__]
    with (
        file.path.open("rb") as stream,
        subprocess.Popen(command, stdin=stream, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as reader,
    ):
        pages = _keep(reader.stdout or (), scratch)
    if reader.returncode == workbook_rows.UNREADABLE:
        raise NotATable(file.name)
    if reader.returncode != workbook_rows.READ:
        message = _(
            "%(file)s is too large to open. Delete any stray cells far from the table, or save it as .csv."
        )
        raise Refusal(message % {"file": file.name})
    return [
        WorkbookSheet(f"{file.name} [{json.loads(name)}]" if pages[1:] else file.name, rows)
        for name, rows in pages
    ]


def _keep(output: Iterable[bytes], scratch: Path) -> list[tuple[bytes, Path]]:
    """Each page's name, and a file of its rows."""
    pages = []
    for line in output:
        if line.startswith(b'"'):
            pages.append((line, scratch / uuid.uuid4().hex))
            pages[-1][1].touch()
        else:
            with pages[-1][1].open("ab") as rows:
                rows.write(line)
    return pages
