"""What the settings read from outside: the data folder, made on first use, and the environment."""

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


def choice(variable: str, default: str, *others: str) -> str:
    """A mistyped value stops the program, rather than leaving a protection off."""
    value = os.environ.get(variable) or default
    if value not in (default, *others):
        raise SystemExit(f"aidportal: {variable} must be one of: {', '.join((default, *others))}")
    return value
