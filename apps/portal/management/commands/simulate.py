from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.translation import gettext

from apps.portal.command import PortalCommand

MOST_STUDENTS = 500_000
MOST_DAYS = 1500
YEARS = range(2000, 2100)


class Command(BaseCommand):
    help = "Write the export files of an invented campus into a folder. No database is used."
    requires_system_checks = PortalCommand.requires_system_checks
    suppressed_base_arguments = PortalCommand.suppressed_base_arguments

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="a new or empty folder")
        parser.add_argument("--students", type=int, default=2000, metavar="N", help="default: 2000")
        parser.add_argument("--days", type=int, default=365, metavar="N", help="days of cards; default: 365")
        parser.add_argument(
            "--last-day", type=date.fromisoformat, metavar="YYYY-MM-DD", help="default: yesterday"
        )
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
        parser.add_argument(
            "--encoding",
            type=str.lower,
            choices=["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16"],
            default="utf-8",
        )

    def handle(
        self,
        *args: Any,
        folder: Path,
        students: int,
        days: int,
        last_day: date | None,
        seed: int,
        encoding: str,
        **options: Any,
    ) -> None:
        _check_range("--students", students, 1, MOST_STUDENTS)
        _check_range("--days", days, 1, MOST_DAYS)
        _check_range("--seed", seed, 0, 2**32)
        if last_day and last_day.year not in YEARS:
            raise CommandError(gettext("--last-day must fall in this century."))
        # An office's real exports may well have the same names.
        if folder.exists() and any(folder.iterdir()):
            raise CommandError(gettext("%(folder)s is not empty. Name a new folder.") % {"folder": folder})

        from apps.portal.simulator import write_campus

        files = write_campus(folder, students, days, last_day, seed, encoding)
        done = gettext("Wrote the files to %(folder)s. The committee list is for round %(round)s.")
        self.stdout.write(done % {"folder": folder, "round": files.round_name})


def _check_range(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        message = gettext("%(option)s must be from %(least)s to %(most)s.")
        raise CommandError(message % {"option": option, "least": least, "most": most})
