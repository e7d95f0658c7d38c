from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.campus.models import Round
from apps.campus.rounds import round_named
from apps.portal.command import PortalCommand
from apps.review.export import results_table
from apps.review.queue import Queue
from apps.tables.export import Table, write_table


class Command(PortalCommand):
    help = "Write one row for every enrolled student to a .csv or .xlsx file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=["behaviour", "results"])
        parser.add_argument(
            "--round", metavar="NAME", help="without one, behaviour covers the latest 365 days"
        )
        parser.add_argument("--to", required=True, type=Path, metavar="FILE")

    def handle(self, *args: Any, what: str, to: Path, **options: Any) -> None:
        round = None if options["round"] is None else round_named(options["round"])
        table = _behaviour(round) if what == "behaviour" else _results(round, to)
        write_table(table, to)
        self.stdout.write(gettext("Wrote %(file)s") % {"file": to})


def _behaviour(round: Round | None) -> Table:
    from apps.screening.export import behaviour_table

    return behaviour_table(User.operator(), round)


def _results(round: Round | None, to: Path) -> Table:
    if round is None:
        raise CommandError(gettext("Say which round's results to export, with --round."), returncode=2)
    queue = Queue(User.operator(), round)
    if queue.run is None:
        raise CommandError(gettext("Round %(name)s has not been screened yet.") % {"name": round})
    return results_table(queue, "all", in_words=to.suffix.lower() == ".xlsx")
