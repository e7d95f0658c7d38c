"""Which of the data folder's files a backup keeps: the secret key, and all that is in its subfolders."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath

from django.conf import settings

SECRET_KEY = "secret-key"
NOT_KEPT = frozenset({"backups", "demo", "locks", "lost+found", "restoring", "summaries", "tmp"})


def is_kept(name: str) -> bool:
    path = PurePath(name)
    inside = not path.anchor and ".." not in path.parts
    return name == SECRET_KEY or (inside and len(path.parts) > 1 and path.parts[0] not in NOT_KEPT)


def kept_in(folder: Path) -> dict[str, int]:
    """Each file's inode, by its name within the folder."""
    return dict(_walk(str(folder), ""))


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, int]]:
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                if prefix or entry.name not in NOT_KEPT:
                    yield from _walk(entry.path, f"{prefix}{entry.name}/")
            elif entry.is_file() and (prefix or entry.name == SECRET_KEY):
                yield prefix + entry.name, entry.inode()


class Pins:
    """Second links to the kept files, which outlast their being deleted or replaced."""

    def __init__(self, folder: Path) -> None:
        self._places = (folder / str(number) for number in count())
        self._links: dict[tuple[str, int], Path] = {}
        self._copies: dict[tuple[str, int, int], Path] = {}

    def pin(self) -> dict[str, Path]:
        """The files as they are now. A second call has only the new ones to link, and so is quick."""
        pinned = {}
        for name, inode in kept_in(settings.DATA_DIR).items():
            with suppress(FileNotFoundError):
                pinned[name] = self._links.get((name, inode)) or self._link(name, inode)
        return pinned

    def _link(self, name: str, inode: int) -> Path:
        source, link = settings.DATA_DIR / name, next(self._places)
        try:
            os.link(source.resolve() if source.is_symlink() else source, link)
        except OSError:
            return self._copy(name)
        return self._links.setdefault((name, inode), link)

    def _copy(self, name: str) -> Path:
        """For a disk without hard links. A file that was still being written is copied again next time."""
        source = settings.DATA_DIR / name
        status = source.stat()
        version = (name, status.st_size, status.st_mtime_ns)
        if version not in self._copies:
            self._copies[version] = shutil.copyfile(source, next(self._places))
        return self._copies[version]
