"""Survey answers and study measures for the demo. The three calculations are left to its worker."""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import transaction

from apps.accounts.models import User
from apps.campus.models import Enrolment, Round
from apps.campus.students import account_for
from apps.insights.lacking import lacking
from apps.insights.marks import terms_by_student
from apps.insights.models import Topic
from apps.insights.scope import AIDED, Scope
from apps.insights.segments import survey
from apps.insights.segments.questions import AID, NOT_RECEIVED, SCALE_SECTIONS, SURVEY
from apps.insights.services import start
from apps.outcomes.results import release
from apps.portal.simulator.office_tables import write_csv
from apps.questionnaires.applying.reading import as_draft
from apps.questionnaires.definition import Answers
from apps.tables.services import import_file

ANSWERING_SHARE = 0.85
MOST_ANSWERS = 300
# Behaviour, interest, pressure and gain, then satisfaction with grants and loans.
TEMPERS = ((4.3, 4.3, 2.4, 4.2, 4.4), (3.4, 3.1, 4.3, 3.2, 3.7), (2.3, 2.1, 2.8, 2.4, 3.1))
RECEIVING = {"grant": 0.95, "scholarship": 0.3, "loan": 0.5, "work_study": 0.35, "subsidy": 0.08}


def populate(operator: User, round: Round) -> None:
    random = Random(0)
    collect_answers(operator, round, random)
    _import_measures(operator, round, random)
    for topic in Topic:
        if not lacking(Scope(topic, operator, round)):
            start(operator, topic, round)


@transaction.atomic
def collect_answers(operator: User, round: Round, random: Random) -> None:
    release(operator, round)
    survey.set_open(operator, round, is_open=True)
    aided = Enrolment.objects.filter(AIDED, round=round).current().select_related("student", "round")
    for enrolment in aided.order_by("pk")[:MOST_ANSWERS]:
        if random.random() < ANSWERING_SHARE:
            survey.answer(
                account_for(operator, enrolment.student), enrolment, as_draft(SURVEY, _answers(random))
            )


def _answers(random: Random) -> Answers:
    def near(mean: float) -> int:
        return min(5, max(1, round(random.gauss(mean, 0.8))))

    *scales, content = random.choices(TEMPERS, weights=(3, 4, 2.5))[0]
    answers: Answers = {
        question.key: near(mean)
        for section, mean in zip(SCALE_SECTIONS, scales, strict=True)
        for question in section.questions
    }
    for aid in AID:
        mark = near(content if aid in ("grant", "loan") else 3.9)
        answers[aid] = str(mark) if random.random() < RECEIVING[aid] else NOT_RECEIVED
    return answers


def _import_measures(operator: User, round: Round, random: Random) -> None:
    """On this campus, attendance foretells the next term's marks and questions asked foretell nothing."""
    rows: list[tuple[object, ...]] = [("学号", "学年学期", "出勤次数", "课堂提问次数")]
    for number, terms in terms_by_student(Enrolment.objects.filter(round=round).current(), round):
        averages = [term.average or 0 for term in terms.values()]
        following = [*averages[1:], random.gauss(sum(averages) / max(len(averages), 1), 3)]
        for term, average in zip(terms, following, strict=False):
            rows.append((number, term, int(random.gauss(2 * average, 8)), random.randrange(12)))
    if len(rows) > 1:
        with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder:
            path = write_csv(Path(folder, "study-measures.csv"), rows, "utf-8")
            import_file(operator, "study-measures", path)
