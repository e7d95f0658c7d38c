"""The `aidportal` command: Django's `manage.py` under its installed name."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from aidportal.logs import cover_the_terminal
from aidportal.state import data_folder

# Those of Django and Axes that the manual tells an office to run.
ACCOUNT_COMMANDS = ("changepassword", "createsuperuser", "axes_reset_username")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "aidportal.settings"
    # Everything written from here on, exports included, is about students.
    os.umask(0o077)
    cover_the_terminal()
    collect_garbage_seldom()
    command = next(iter(sys.argv[1:]), "")
    if command == "demo":
        _isolate_demo()
    try:
        _set_up()
        with _database() if command in ACCOUNT_COMMANDS else nullcontext():
            execute_from_command_line(["aidportal", *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"aidportal: {error}")


def collect_garbage_seldom() -> None:
    """Libraries and tables make objects by the million, and searching them for cycles finds almost none."""
    gc.set_threshold(100_000)
    # Python's last search would only free memory that the system is about to take back.
    atexit.register(gc.freeze)


def _set_up() -> None:
    """No record has been read yet, so the error's own words are safe to show."""
    try:
        django.setup()
    except (ImproperlyConfigured, ValueError) as error:
        sys.exit(f"aidportal: a setting in the environment cannot be used: {error}")


@contextmanager
def _database() -> Iterator[None]:
    """Made or upgraded first, as for our own commands."""
    from apps.accounts.refusal import Refusal
    from apps.portal.installation import in_use

    try:
        with in_use():
            yield
    except Refusal as refusal:
        sys.exit(f"aidportal: {refusal}")


def _isolate_demo() -> None:
    """Keep simulated students out of an installation that the environment may point to."""
    os.environ["AIDPORTAL_DATA"] = str(data_folder() / "demo")
    for name in ("DATABASE_URL", "REDIS_URL", "AIDPORTAL_URL", "AIDPORTAL_CAS_URL", "EMAIL_HOST"):
        os.environ.pop(name, None)
