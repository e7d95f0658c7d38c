"""What the office's commands share."""

from contextlib import AbstractContextManager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, OperationalError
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
