"""A sheet is one grid of text: a delimited file here, or a page of a workbook in `workbooks`."""

import re
import shutil
from abc import ABC, abstractmethod
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, NamedTuple

from apps.accounts.refusal import Refusal
from apps.tables import text
from apps.tables.phrases import Text
from apps.tables.phrases import phrase as _
from apps.tables.text import Record
from apps.tables.unpacking import File

TOP_ROWS = 60  # The headings are looked for among these.
BLOCK_BYTES = 8 * 1024**2
MAX_LINE_BYTES = 1024**2
MAX_CELL_LINES = 1000
DELIMITERS = ",\t;|"
# Fixed-width exports pad their cells with NULs, so those alone do not make a file binary.
_BINARY = re.compile(rb"[\x01-\x08]|^\0|\n\0")

# How many of a row's cells are known headings.
Recogniser = Callable[[list[str]], int]
Asker = Callable[[str, Text, dict[str, str]], str]  # As `Reading.ask`.


class Block(NamedTuple):
    """A run of whole records."""

    raw: bytes
    first_line: int
    lines: int


class Sheet(ABC):
    name: str
    size: int  # In bytes, to weigh progress.
    top: list[Record]
    share_read = 0.0

    @abstractmethod
    def records(self, after: int) -> Iterator[Record]:
        """The rows below that line."""


class TextSheet(Sheet):
    def __init__(self, file: File, scratch: Path, recognise: Recogniser, ask: Asker) -> None:
        self.name, self._path = file.name, file.path
        start = self._start()
        self.encoding = self._encoding(start, ask)
        if self.encoding == "utf_16" or (self.encoding and b"\r" in start and b"\n" not in start):
            self._rewrite(scratch)
            start = self._start()
        if not self.encoding or _BINARY.search(start[:1024]) or start.lstrip().startswith((b"<", b"%PDF")):
            raise NotATable(self.name)
        self.size = self._path.stat().st_size
        opening = text.decode(start, self.encoding, self.name, 1).removeprefix("\ufeff")[: 256 * 1024]
        tops = {delimiter: self._top(opening, delimiter) for delimiter in DELIMITERS}
        self.delimiter = max(tops, key=lambda delimiter: _fit(tops[delimiter], recognise))
        self.top = tops[self.delimiter]

    def records(self, after: int) -> Iterator[Record]:
        for block in self.blocks(after):
            yield from self.split(block.raw, block.first_line)

    def split(self, raw: bytes, line: int) -> Iterator[Record]:
        return text.split(text.decode(raw, self.encoding, self.name, line), self.delimiter, self.name, line)

    def blocks(self, after: int) -> Iterator[Block]:
        with self._path.open("rb") as stream:
            for _line in range(after):
                stream.readline()
            for block in self.cut(stream, after + 1, BLOCK_BYTES):
                self.share_read = stream.tell() / self.size
                yield block

    def cut(self, stream: IO[bytes], line: int, size: int) -> Iterator[Block]:
        while start := stream.read(size):
            rest = [stream.readline(MAX_LINE_BYTES)]
            if len(rest[0]) == MAX_LINE_BYTES:
                message = _("%(file)s has a line of more than 1 MB. Export the file again.")
                raise Refusal(message % {"file": self.name})
            quotes = (start.count(b'"') if b'"' in start else 0) + rest[0].count(b'"')
            while quotes % 2 and len(rest) < MAX_CELL_LINES:
                rest.append(stream.readline(MAX_LINE_BYTES))
                quotes += rest[-1].count(b'"')
            raw = b"".join([start, *rest])
            block = Block(raw, line, raw.count(b"\n") + (not raw.endswith(b"\n")))
            yield block
            line += block.lines

    def _start(self) -> bytes:
        with self._path.open("rb") as stream:
            start = stream.read(MAX_LINE_BYTES)
        if len(start) < MAX_LINE_BYTES or start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            return start
        return start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1] or start

    def _encoding(self, start: bytes, ask: Asker) -> str:
        """A few rare Chinese names among English pass for Western text, so the office confirms that."""
        encodings = text.encodings_of(start)
        if encodings != ["cp1252", "gb18030"]:
            return next(iter(encodings), "")
        word = next(word for word in re.split(rb"[\s,;\0]", start) if not word.isascii())
        question = _("The letters in %(file)s can be read in two ways. Which is right?")
        return ask(
            "encoding",
            question % {"file": self.name},
            {each: word.decode(each, "replace")[:20] for each in encodings},
        )

    def _rewrite(self, scratch: Path) -> None:
        """As UTF-8 with line feeds, so that it can be cut into lines without being decoded."""
        with (
            self._path.open(encoding=self.encoding) as source,
            NamedTemporaryFile("w", encoding="utf_8", dir=scratch, delete=False) as copy,
        ):
            try:
                shutil.copyfileobj(source, copy)
            except UnicodeError:
                raise NotATable(self.name) from None
        self._path, self.encoding = Path(copy.name), "utf_8"

    def _top(self, opening: str, delimiter: str) -> list[Record]:
        top: list[Record] = []
        # The wrong delimiter may trip over quotation marks; under the right one, reading will report them.
        with suppress(Refusal):
            top.extend(islice(text.split(opening, delimiter, self.name), TOP_ROWS))
        return top


class NotATable(Refusal):
    def __init__(self, file: str) -> None:
        message = _(
            "%(file)s cannot be read as a table. Open it in a spreadsheet, and save it as .xlsx or .csv "
            "without a password."
        )
        super().__init__(message % {"file": file})


def _fit(top: list[Record], recognise: Recogniser) -> tuple[int, int]:
    """How well a delimiter suits: by the headings that it reveals, then by the rows that it splits alike."""
    widths = Counter(len(cells) for _line, cells in top if len(cells) > 1)
    return max((recognise(cells) for _line, cells in top), default=0), max(widths.values(), default=0)
