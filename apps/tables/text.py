"""Delimited text: its encoding, and its records with their line numbers."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress

import chardet
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal

Record = tuple[int, list[str]]

# The encodings to look for, and the codec that reads the rest of a file which starts in each.
_CODECS = {
    "ascii": "utf_8",
    "utf-8": "utf_8",
    "utf-8-sig": "utf_8",
    "utf-16": "utf_16",
    "gb18030": "gb18030",
    "cp1252": "cp1252",
}
_CHINESE_WORD = re.compile("(?<![A-Za-z])[一-鿿]+(?![A-Za-z])")


def encodings_of(start: bytes) -> list[str]:
    """The likeliest and, if the text is too short to be sure, its rival. None fits a binary file."""
    found = chardet.detect(
        start.replace(b"\0", b" "),  # Fixed-width exports pad their cells with these.
        max_bytes=len(start) + 1,
        include_encodings=_CODECS,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]
    return [*filter(None, (_CODECS.get(found or ""), _rival(start, found)))]


def _rival(start: bytes, found: str | None) -> str | None:
    """In a few names, Chinese and accents pass for each other: 雷玥 for À×«h, or in UTF-8 毛平 for ëƽ."""
    with suppress(UnicodeDecodeError):
        match found:
            case "gb18030" if not _CHINESE_WORD.search(start.decode("gb18030")):
                return "cp1252"
            case "cp1252" if _CHINESE_WORD.search(start.decode("gb18030")):
                return "gb18030"
            # UTF-8's own Chinese has these bytes, and its Cyrillic or Greek would be too rare for GB2312.
            case "utf-8" if not re.search(rb"[\xe0-\xff]", start):
                return "gb18030" if _CHINESE_WORD.search(start.decode("gb2312")) else None
    return None


def decode(raw: bytes, encoding: str, file: str, first_line: int) -> str:
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        message = gettext(
            "Line %(line)s of %(file)s is damaged, or not in the same encoding as the lines before it. "
            "Export the file again."
        )
        raise Refusal(
            message % {"line": first_line + raw.count(b"\n", 0, error.start), "file": file}
        ) from None


def split(text: str, delimiter: str, file: str, first_line: int = 1) -> Iterator[Record]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # A cell may hold line breaks, but a stray quotation mark must not swallow the rows below it.
                spanned = lines[done : reader.line_num]
                list(csv.reader(spanned, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield first_line + done, cells
            done = reader.line_num
    except csv.Error:
        message = gettext(
            "Line %(line)s of %(file)s has a quotation mark that is never closed, or a huge cell."
        )
        raise Refusal(message % {"line": first_line + done, "file": file}) from None
