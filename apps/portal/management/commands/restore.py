from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.portal.backup import restore
from apps.portal.command import PortalCommand


class Command(PortalCommand):
    help = "Load a backup into this installation: all of it or, if anything is wrong, none of it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--replace", action="store_true", help="erase the data that is here")
        choice.add_argument("--check", action="store_true", help="only verify the file")

    def installation(self) -> AbstractContextManager[None]:
        # A restore takes the installation for itself, and builds its own tables.
        return nullcontext()

    def handle(self, *args: Any, file: Path, replace: bool, check: bool, **options: Any) -> None:
        if check:
            manifest = restore.check(file)
            message = gettext("The backup of %(time)s is intact. Rows: %(rows)s. Files: %(files)s.")
        else:
            manifest = restore.restore(User.operator(), file, replace=replace)
            message = gettext("Restored the backup of %(time)s. Rows: %(rows)s. Files: %(files)s.")
        made = timezone.localtime(datetime.fromisoformat(manifest.made_at))
        figures = {"rows": f"{manifest.rows:,}", "files": f"{len(manifest.files):,}"}
        self.stdout.write(message % {"time": f"{made:%Y-%m-%d %H:%M}", **figures})
