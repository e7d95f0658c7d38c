from typing import Any

from django.core.management import CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.campus.rounds import round_named
from apps.jobs.terminal import wait_for
from apps.portal.command import PortalCommand
from apps.screening.report import Report
from apps.screening.services import start_run


class Command(PortalCommand):
    help = "Screen a round, and fill the review queues."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--round", required=True, metavar="NAME", help="such as 2024-2025")

    def handle(self, *args: Any, **options: Any) -> None:
        round = round_named(options["round"])
        wait_for(start_run(User.operator(), round))
        report = Report(round.runs.latest("pk"))
        flags = (f"{words.label}: {count:,}" for words, count in report.flags)
        screened = gettext("Screened: %(scored)s of %(students)s.") % report.run.report
        self.stdout.write(
            "\n".join([screened, *flags, *map(str, report.verdicts), *report.warnings, *report.gaps])
        )
