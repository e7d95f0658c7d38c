"""A throwaway AidPortal on SQLite, driven from outside as an office would drive it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.inputs import ROUND
from benchmarks.speed.measuring import Cost, call, measure


class Installation:
    def __init__(self, folder: Path | str) -> None:
        self.environment = os.environ | {
            "AIDPORTAL_DATA": str(folder),
            **dict.fromkeys(["AIDPORTAL_LANGUAGE", "AIDPORTAL_URL", "DATABASE_URL", "REDIS_URL"], ""),
            "DJANGO_SETTINGS_MODULE": "aidportal.settings",
        }

    def command(self, *arguments: object) -> Cost:
        return measure("-m", "aidportal", *arguments, environment=self.environment)[0]

    def step(self, name: str) -> Cost:
        """Run a function of `steps.py`."""
        return call(f"steps.{name}", environment=self.environment)[0]


@contextmanager
def installed(work: Path, campus: Path) -> Iterator[Installation]:
    """With the campus's roster, and no cards yet."""
    with TemporaryDirectory(dir=work) as folder:
        installation = Installation(folder)
        installation.command("import", "roster", campus / "roster.csv", "--round", ROUND)
        yield installation
