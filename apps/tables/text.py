"""Delimited text: its encoding, and its records with their line numbers."""

import csv
import io
import re
from collections.abc import Iterator

from charset_normalizer import from_bytes
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal

Record = tuple[int, list[str]]


def encodings_of(start: bytes) -> list[str]:
    """The likeliest encoding and, if the text is too short or odd to be sure of that, its rival."""
    found = from_bytes(start, cp_isolation=["utf_8", "gb18030", "utf_16", "cp1252"], threshold=1)
    fitting = [name for each in found for name in each.could_be_from_charset]
    # Full-width letters and rare names look like noise to the ranking, but little is valid UTF-8 by chance.
    if "utf_8" in fitting:
        return ["utf_8"]
    rivals = [name for name in fitting if name in ("gb18030", "cp1252")]
    # Chinese has high bytes side by side, and Western accents seldom do.
    is_doubtful = rivals[1:] and (fitting[0] == "gb18030") != bool(re.search(rb"[\x80-\xff]{2}", start))
    return rivals if is_doubtful and fitting[0] in rivals else fitting[:1]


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
