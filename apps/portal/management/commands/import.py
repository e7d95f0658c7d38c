import shlex
from argparse import ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils.translation import gettext

from apps.accounts.models import User
from apps.portal.command import PortalCommand
from apps.tables import registry
from apps.tables.models import Import
from apps.tables.report import COLUMN, Question
from apps.tables.services import Ambiguous, import_file

AMBIGUOUS = 2
ROWS_LISTED = 10


class Command(PortalCommand):
    help = "Import a table: all of it or, if anything is in doubt, none of it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=registry.kinds())
        parser.add_argument("file", type=Path, help="a .csv, .tsv, .xlsx, .xls, .zip or .gz file")
        parser.add_argument(
            "--round", default="", metavar="NAME", help="the round, which is made if it is new"
        )
        repeated: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
        parser.add_argument("--column", metavar="KEY=HEADING", help="say where a column is", **repeated)
        parser.add_argument("--answer", metavar="KEY=CHOICE", help="settle a question", **repeated)

    def handle(self, *args: Any, kind: str, file: Path, round: str, **options: Any) -> None:
        if registry.importer(kind).needs_round and not round:
            raise CommandError(
                gettext("Say which round this is for, with --round NAME."), returncode=AMBIGUOUS
            )
        columns, answers = dict(options["column"]), dict(options["answer"])
        try:
            upload = import_file(
                User.operator(), kind, file, round_name=round, columns=columns, answers=answers
            )
        except Ambiguous as ambiguous:
            lines = [gettext("Nothing was imported."), *map(_with_options, ambiguous.questions)]
            raise CommandError("\n".join(lines), returncode=AMBIGUOUS) from None
        self._describe(upload)

    def _describe(self, upload: Import) -> None:
        report = upload.report
        summary = gettext("Imported %(file)s. Rows used: %(used)s. Rows left out: %(left_out)s.")
        figures = {"used": f"{report.rows_used:,}", "left_out": f"{report.left_out:,}"}
        lines = [summary % {"file": upload.file_name, **figures}]
        lines += [f"  {count}: {count.count:,}" for count in report.counts]
        lines += map(str, report.notes)
        lines += [f"{file}:{line}: {reason}" for file, line, reason in upload.rows_left_out[:ROWS_LISTED]]
        if report.left_out > ROWS_LISTED:
            lines.append(gettext("The Imports page lists the other rows left out."))
        self.stdout.write("\n".join(lines))


def _pair(option: str) -> tuple[str, str]:
    key, equals, value = option.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"{option!r} has no '='")
    return key, value


def _with_options(question: Question) -> str:
    option = "--column" if question.key.startswith(COLUMN) else "--answer"
    lines = [str(question.text)]
    for value, label in question.choices:
        setting = shlex.quote(f"{question.key.removeprefix(COLUMN)}={value}")
        lines.append(f"  {option} {setting}" + ("" if label == value else f"    {label}"))
    return "\n".join(lines)
