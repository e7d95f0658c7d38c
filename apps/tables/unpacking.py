"""From an upload to the plain files inside it. What a file is comes from its content, never its name."""

import gzip
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.tables.text import encodings_of

MAX_MEMBERS = 500
MAX_DEPTH = 3
# A workbook is read whole, so its unpacked size is bounded by memory and not by disk.
MAX_WORKBOOK_BYTES = 1024**3

_ZIP, _GZIP, _OLD_EXCEL = b"PK", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_UTF8_NAME = 0x800


@dataclass(frozen=True)
class File:
    name: str
    path: Path
    is_workbook: bool


class Unpacker:
    def __init__(self, scratch: Path, max_bytes: int) -> None:
        self._scratch, self._max_bytes, self._unpacked = scratch, max_bytes, 0

    def files(self, path: Path, name: str, depth: int = 0) -> Iterator[File]:
        _require_within(path.stat().st_size, self._max_bytes)
        if depth > MAX_DEPTH:
            raise Refusal(
                gettext("%(file)s is packed too many times over. Unpack it first.") % {"file": name}
            )
        with path.open("rb") as stream:
            start = stream.read(4)
        try:
            if start.startswith(_GZIP):
                with gzip.open(path) as packed:
                    yield from self.files(self._copy(packed), name.removesuffix(".gz"), depth + 1)
            elif start.startswith(_ZIP) and not start[2:3].isalnum():
                with zipfile.ZipFile(path) as archive:
                    yield from self._members(archive, File(name, path, is_workbook=True), depth)
            else:
                yield File(name, path, is_workbook=start == _OLD_EXCEL)
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
            message = gettext(
                "%(file)s cannot be unpacked: it is damaged, cut short or locked by a password."
            )
            raise Refusal(message % {"file": name}) from error

    def _members(self, archive: zipfile.ZipFile, whole: File, depth: int) -> Iterator[File]:
        size = sum(member.file_size for member in archive.infolist())
        if _WORKBOOK_PARTS.intersection(archive.namelist()):
            _require_within(size, MAX_WORKBOOK_BYTES)
            yield whole
            return
        _require_within(size, self._max_bytes)
        members = [member for member in archive.infolist() if not _is_clutter(member)]
        if len(members) > MAX_MEMBERS:
            raise Refusal(gettext("A zip file may hold up to %(most)s files.") % {"most": MAX_MEMBERS})
        for member in members:
            with archive.open(member) as packed:
                yield from self.files(self._copy(packed), _name_of(member), depth + 1)

    def _copy(self, packed: IO[bytes] | gzip.GzipFile) -> Path:
        path = self._scratch / uuid.uuid4().hex
        with path.open("wb") as plain:
            while block := packed.read(1024**2):
                self._unpacked += plain.write(block)
                _require_within(self._unpacked, self._max_bytes)
        return path


def _require_within(size: int, limit: int) -> None:
    if size > limit:
        message = gettext("This file holds more than %(limit)s once unpacked. Split it into smaller files.")
        raise Refusal(message % {"limit": filesizeformat(limit)})


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename).name
    return member.is_dir() or name.startswith((".", "~$")) or name.lower() in {"thumbs.db", "desktop.ini"}


def _name_of(member: zipfile.ZipInfo) -> str:
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    raw = member.filename.encode("cp437", "replace")
    return raw.decode(next(iter(encodings_of(raw)), "cp437"), "replace")
