"""The students on a piece of paperwork, with their answers and each stage's level."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet
from django.utils.translation import gettext

from apps.accounts.access import require
from apps.accounts.models import STAFF, User
from apps.campus.models import Enrolment, Round
from apps.questionnaires import household
from apps.questionnaires.definition import Answers, Form, Mark
from apps.questionnaires.models import Application
from apps.review.course import standing_decisions
from apps.review.models import Decision, Stage
from apps.review.stages import stages_of


@dataclass(frozen=True)
class Record:
    number: int
    enrolment: Enrolment
    application: Application | None
    form: Form
    stages: list[Stage]
    decisions: dict[int, Decision]

    @property
    def answers(self) -> Answers:
        return self.application.answers if self.application else {}

    @property
    def level(self) -> str:
        """Empty until the last stage has decided."""
        listing = getattr(self.enrolment, "listing", None)
        return str(listing.level or gettext("Not recognised")) if listing else ""

    @property
    def by_stage(self) -> list[tuple[Stage, Decision | None]]:
        return [(stage, self.decisions.get(stage.number)) for stage in self.stages]

    @cached_property
    def members(self) -> list[Answers]:
        return household.members(self.form, self.answers)

    @property
    def national_id(self) -> str:
        given = (self.answers.get(question.key) for question in self.form.marked(Mark.NATIONAL_ID))
        return str(next(filter(None, given), ""))


def students(actor: User, round: Round) -> QuerySet[Enrolment]:
    require(actor, *STAFF)
    own = round.enrolments.visible_to(actor).current()
    return own.order_by("college__name", "school_class__name", "student__number")


def records(round: Round, enrolments: QuerySet[Enrolment]) -> list[Record]:
    """In a fixed number of queries."""
    ids = enrolments.values("pk")
    forms = {version.pk: version.form for version in round.form_versions.all()}
    counted = Application.objects.counted().filter(enrolment__in=ids).defer("draft")
    applications = {each.enrolment_id: each for each in counted}
    stages, decisions = stages_of(round), standing_decisions(Enrolment.objects.filter(pk__in=ids))
    found = []
    related = enrolments.select_related("student", "college", "school_class", "listing__level")
    for number, enrolment in enumerate(related, start=1):
        enrolment.round, application = round, applications.get(enrolment.pk)
        form = forms[application.version_id] if application else Form()
        found.append(Record(number, enrolment, application, form, stages, decisions[enrolment.pk]))
    return found
