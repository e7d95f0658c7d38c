from typing import Any

from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.campus.imports.into_round import RoundImporter, open_round
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.questionnaires.models import Application
from apps.questionnaires.office.imports.plan import AnswersPlan, make_plan
from apps.questionnaires.office.imports.respondents import NUMBER, SUBMITTED
from apps.questionnaires.office.imports.storing import store, take_back
from apps.questionnaires.signals import applications_imported
from apps.tables.models import Import
from apps.tables.reading import Reading


class AnswersImporter(RoundImporter[AnswersPlan]):
    title = _("Questionnaire answers")
    description = _("Answers collected elsewhere: a student number, and a column for each question.")
    symbol = "forms"
    position = 45
    fields = (NUMBER, SUBMITTED)
    related_pages = {"questionnaires:editor": _("Choose what models use")}
    max_bytes = 50 * 1024**2

    def prepare(self, reading: Reading) -> AnswersPlan:
        return make_plan(reading)

    def commit(self, actor: User, upload: Import, plan: AnswersPlan) -> dict[str, Any]:
        round = open_round(actor, upload.round_name)
        receipt = store(actor, upload, round, plan)
        imported = Application.objects.filter(enrolment__round=round, submitted_at=upload.committed_at)
        applications_imported.send(Application, round=round, applications=imported)
        return receipt

    def undo(self, actor: User, upload: Import) -> None:
        if (receipt := upload.receipt) and (round := Round.objects.filter(pk=receipt["round"]).first()):
            require_open(round)
            take_back(actor, upload, round, receipt)
