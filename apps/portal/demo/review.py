"""Review in mid-flight: a few classes at every stage, with one deadline just missed."""

from datetime import timedelta
from itertools import cycle

from django.utils import timezone

from apps.accounts.models import Role, User
from apps.campus.models import Round
from apps.campus.rounds import change_round
from apps.review.batch import Choice, decide_many
from apps.review.cases import Case
from apps.review.models import Outcome
from apps.review.queue import Queue
from apps.review.services import Seen
from apps.review.stages import default_stages, save_stages

CLASSES = 12
# Days from today to each stage's deadline.
DEADLINES = (-1, 6, 13)
# How many stages each case of a class has passed, in turn.
PASSED = (0, 1, 2, 3, 1, 2)
COMMENTS = ("班级评议小组一致同意。", "学院审核同意。", "同意认定。")
QUERIES = ("请补充家庭收入情况的说明。", "请核实家庭成员信息。")


def populate(operator: User, round: Round) -> None:
    _plan(operator, round)
    everyone = Queue(operator, round)
    applicants = everyone.enrolments("listed").filter(application__status="submitted").order_by("pk")
    # Flags stay open for the visitor: agreeing with the committee would count each as proved wrong.
    applicants = applicants.exclude(pk__in=list(everyone.ids("todo")))
    counsellors = User.objects.filter(role=Role.COUNSELLOR, is_active=True)
    for counsellor in sorted(counsellors, key=lambda each: -Queue(each, round).count("todo"))[:CLASSES]:
        own = applicants.filter(school_class__counsellors=counsellor)[:18]
        passed = dict(zip(own.values_list("pk", flat=True), cycle(PASSED)))
        college = User.objects.filter(role=Role.COLLEGE, colleges__classes__counsellors=counsellor).first()
        for number, actor in enumerate((counsellor, college or operator, operator), start=1):
            cases = everyone.load(pk for pk in passed if passed[pk] >= number or number == 1)
            decide_many(actor, round, [_agree(case, COMMENTS[number - 1]) for case in cases])
        # Those that have passed no stage were sent back to the class panel.
        back = zip(everyone.load(pk for pk in passed if not passed[pk]), cycle(QUERIES))
        choices = [Choice(case.enrolment.pk, Seen.of(case), Outcome.SEND_BACK, why) for case, why in back]
        decide_many(college or operator, round, choices)


def _plan(operator: User, round: Round) -> None:
    today, stages = timezone.localdate(), default_stages(round)
    round.refresh_from_db()
    round.starts_on, round.ends_on = today - timedelta(days=21), today + timedelta(days=28)
    change_round(operator, round, [level.name for level in round.levels.all()])
    for stage, days in zip(stages, DEADLINES, strict=True):
        stage.deadline = today + timedelta(days=days)
    save_stages(operator, round, stages)


def _agree(case: Case, comment: str) -> Choice:
    return Choice(case.enrolment.pk, Seen.of(case), Outcome.LEVEL, comment, case.committee.level)
