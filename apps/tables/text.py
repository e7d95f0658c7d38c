"""Delimited text: its encoding, and its records with their line numbers."""

import csv
import io
from collections.abc import Iterator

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


def encodings_of(start: bytes) -> list[str]:
    """Those that fit, the likeliest first. None fits a file that is not text."""
    found = chardet.detect_all(
        start.replace(b"\0", b" "),  # Fixed-width exports pad their cells with these.
        ignore_threshold=True,
        max_bytes=len(start) + 1,
        include_encodings=_CODECS,
        compat_names=False,
        no_match_encoding=None,
    )
    return [_CODECS[each["encoding"]] for each in found if each["encoding"]]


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
