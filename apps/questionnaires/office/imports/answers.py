from collections.abc import Collection, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.imports.known import student_ids
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.questionnaires.office.imports.plan import AnswersPlan, make_plan
from apps.questionnaires.office.imports.respondents import NUMBER, SUBMITTED, open_round, round_names
from apps.questionnaires.office.imports.storing import store, take_back
from apps.tables.importer import Importer
from apps.tables.models import Import
from apps.tables.reading import Reading


class AnswersImporter(Importer[AnswersPlan]):
    title = _("Questionnaire answers")
    description = _("Answers collected elsewhere: a student number, and a column for each question.")
    symbol = "forms"
    position = 45
    fields = (NUMBER, SUBMITTED)
    related_pages = {"questionnaires:editor": _("Choose what models use")}
    needs_round = True
    max_bytes = 50 * 1024**2

    def round_names(self) -> Sequence[str]:
        return round_names()

    def known_numbers(self) -> Collection[str]:
        return student_ids()

    def prepare(self, reading: Reading) -> AnswersPlan:
        return make_plan(reading)

    def commit(self, actor: User, upload: Import, plan: AnswersPlan) -> dict[str, Any]:
        return store(actor, upload, open_round(actor, upload.round_name), plan)

    def undo(self, actor: User, upload: Import) -> None:
        if (receipt := upload.receipt) and (round := Round.objects.filter(pk=receipt["round"]).first()):
            require_open(round)
            take_back(actor, upload, round, receipt)
