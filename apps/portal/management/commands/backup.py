from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.portal.backup.create import back_up
from apps.portal.command import PortalCommand
from apps.portal.installation import in_use


class Command(PortalCommand):
    help = "Write the database, the files and the secret key to one file. The server may go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--to", required=True, type=Path, metavar="FILE")

    def installation(self) -> AbstractContextManager[None]:
        # A backup is the way back from an upgrade, so it must not start one.
        return in_use(upgrade=False)

    def handle(self, *args: Any, to: Path, **options: Any) -> None:
        manifest = back_up(User.operator(), to)
        figures = {"file": to, "rows": f"{manifest.rows:,}", "files": f"{len(manifest.files):,}"}
        self.stdout.write(gettext("Wrote %(file)s. Rows: %(rows)s. Files: %(files)s.") % figures)
