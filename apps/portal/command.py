"""What the office's commands share."""

import logging
import sys
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, OperationalError
from django.utils.module_loading import import_string
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.portal.installation import in_use


class PortalCommand(BaseCommand):
    """Needs no set-up, and fails with one clear message. Raise `CommandError` to choose the exit code."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def installation(self) -> AbstractContextManager[None]:
        return in_use()

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit(130)
        except OSError:
            # The system's own words say what to mend, and `aidportal` prints them.
            raise
        except MemoryError:
            sys.exit(gettext("The server has run out of memory. Stop other work, and try again."))
        except Exception as error:
            message = gettext("The command met an unexpected %(error)s. The details are in %(file)s.")
            sys.exit(message % {"error": type(error).__name__, "file": _keep_trace()})

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with self.installation():
                return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except DatabaseError as error:
            # A damaged SQLite file raises the base class. The other subclasses are faults in the code.
            if type(error) not in (DatabaseError, OperationalError):
                raise
            raise CommandError(gettext("The database cannot be used: %(why)s") % {"why": error}) from error


def _keep_trace() -> Path:
    """As the server's log would have it: without the error's own words, which may quote a student's row."""
    formatter: logging.Formatter = import_string(settings.LOGGING["formatters"]["plain"]["class"])()  # type: ignore[index]
    path = Path(settings.DATA_DIR, "last-error.log")
    with suppress(OSError):
        path.write_text(formatter.formatException(sys.exc_info()) + "\n")
    return path
