"""The backup file: a zip whose manifest gives its format, its migrations and every member's checksum."""

import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.utils.translation import gettext

from apps.accounts.refusal import Refusal

FORMAT = 1
MANIFEST = "manifest.json"
TABLES = "tables/"
FILES = "files/"


class Table(TypedDict):
    columns: list[str]
    rows: int
    # The highest ID ever given out. The audit log names deleted rows by ID, so none may be used again.
    last_id: int | None


@dataclass
class Manifest:
    format: int = FORMAT
    made_at: str = ""
    migrations: list[str] = field(default_factory=list)
    tables: dict[str, Table] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)

    @property
    def files(self) -> list[str]:
        return [name.removeprefix(FILES) for name in self.sha256 if name.startswith(FILES)]

    @property
    def rows(self) -> int:
        return sum(table["rows"] for table in self.tables.values())


@dataclass
class Archive:
    zip: ZipFile
    manifest: Manifest

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        # Parquet, photographs and workbooks are compressed already.
        self.zip.compression = ZIP_STORED if name.startswith(FILES) else ZIP_DEFLATED
        digest = hashlib.sha256()
        with self.zip.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.manifest.sha256[name] = digest.hexdigest()


@contextmanager
def writing(path: Path) -> Iterator[Archive]:
    """An earlier file of that name stays until the new one is whole and on the disk."""
    with TemporaryDirectory(dir=path.parent, prefix=".aidportal-") as folder:
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with draft.open("wb") as stream:
            with ZipFile(stream, "w", compresslevel=1) as zipped:
                archive = Archive(zipped, Manifest())
                yield archive
                zipped.writestr(MANIFEST, json.dumps(asdict(archive.manifest), indent=1), ZIP_DEFLATED)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)


@contextmanager
def verified(path: Path) -> Iterator[Archive]:
    if not path.is_file():
        raise Refusal(gettext("There is no file at %(path)s.") % {"path": path})
    with path.open("rb") as stream:
        try:
            zipped = ZipFile(stream)
            manifest = _manifest(zipped)
            _verify(zipped, manifest)
        except _DAMAGE:
            message = gettext("%(path)s is damaged, or is not an AidPortal backup. Nothing was changed.")
            raise Refusal(message % {"path": path}) from None
        yield Archive(zipped, manifest)


# All that zipfile and json raise on meeting changed bytes.
_DAMAGE = (BadZipFile, EOFError, LookupError, OSError, RuntimeError, TypeError, ValueError, zlib.error)


def from_another_version() -> Refusal:
    return Refusal(gettext("This needs a later version of AidPortal. Upgrade, and try again."))


def _manifest(zipped: ZipFile) -> Manifest:
    stated = json.loads(zipped.read(MANIFEST))
    if stated["format"] > FORMAT:
        raise from_another_version()
    return Manifest(**stated)


def _verify(zipped: ZipFile, manifest: Manifest) -> None:
    if not manifest.migrations or any(TABLES + table not in manifest.sha256 for table in manifest.tables):
        raise ValueError
    for name, expected in manifest.sha256.items():
        with zipped.open(name) as member:
            if hashlib.file_digest(member, "sha256").hexdigest() != expected:  # type: ignore[call-overload]
                raise ValueError
