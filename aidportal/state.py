"""The data folder, made on first use."""

import os
import secrets
from pathlib import Path

from filelock import FileLock


def data_folder() -> Path:
    # Never relative to the working directory by default: cron and a terminal must find the same data.
    folder = Path(os.environ.get("AIDPORTAL_DATA") or "~/.aidportal").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    with FileLock(folder / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()
