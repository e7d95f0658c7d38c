"""Imports into a named round, which they make if it is new."""

from collections.abc import Collection, Sequence

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.imports.known import student_ids
from apps.campus.models import Round, Status, Student
from apps.campus.rounds import academic_year, create_round, level_names_for_new_round, require_open
from apps.tables.importer import Importer, Plan
from apps.tables.phrases import phrase as _
from apps.tables.reading import Reading


class RoundImporter(Importer[Plan]):
    needs_round = True

    def round_names(self) -> Sequence[str]:
        year = academic_year()
        return list(Round.objects.open().values_list("name", flat=True)) or [f"{year}-{year + 1}"]

    def known_numbers(self) -> Collection[str]:
        return student_ids()


def round_and_students(reading: Reading) -> tuple[Round | None, dict[str, str]]:
    """The round, unless it is yet to be made, and by number the status of those who are or will be in it."""
    if round := Round.objects.filter(name=reading.round_name).first():
        require_open(round)
        return round, dict(round.enrolments.values_list("student__number", "status"))
    reading.note(_("Round %(name)s is new, and is made with this import.") % {"name": reading.round_name})
    return None, dict(Student.objects.filter(status=Status.ENROLLED).values_list("number", "status"))


def level_names(round: Round | None) -> list[str]:
    return [level.name for level in round.levels.all()] if round else level_names_for_new_round()


def open_round(actor: User, name: str) -> Round:
    round = Round.objects.filter(name=name).first() or create_round(actor, name)
    require_open(round)
    return round


def round_changed() -> Refusal:
    return Refusal(_("The round changed while this file was being read. Import it again."))
