"""The points sheet: lines that each add points for one answer, or for a figure within a band."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from django.db import transaction
from django.utils.translation import gettext, gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.digests import digest
from apps.accounts.models import Role, User
from apps.accounts.refusal import Refusal
from apps.campus.models import Round
from apps.campus.rounds import require_open
from apps.questionnaires.definition import Kind, Question
from apps.questionnaires.office.inputs import INCOME_PER_HEAD, Inputs
from apps.questionnaires.office.models import PointsSheet
from apps.questionnaires.versions import hold_form

MAX_RULES = 200


@dataclass(frozen=True)
class Rule:
    key: str
    points: float
    option: str = ""
    at_least: float | None = None
    below: float | None = None

    def fits(self, questions: Mapping[str, Question]) -> bool:
        if (question := questions.get(self.key)) is None:
            return False
        if self.option:
            return any(option.key == self.option for option in question.options)
        return question.kind in (Kind.NUMBER, Kind.SCALE)

    def holds(self, inputs: Inputs) -> bool:
        value = inputs.get(self.key)
        if isinstance(value, float):
            reached = self.at_least is None or value >= self.at_least
            return reached and (self.below is None or value < self.below)
        return self.option in value if isinstance(value, list) else self.option == value


def _options(key: str, **points: float) -> list[Rule]:
    return [Rule(key, each, option) for option, each in points.items()]


def _bands(key: str, *bands: tuple[float | None, float | None, float]) -> list[Rule]:
    return [Rule(key, points, "", at_least, below) for at_least, below, points in bands]


# A starting point, to be replaced by the province's own sheet.
SHIPPED_RULES = (
    *_bands(INCOME_PER_HEAD, (None, 4000, 30), (4000, 8000, 22), (8000, 12000, 14), (12000, 20000, 6)),
    *_bands("monthly_allowance", (None, 800, 8), (800, 1200, 4)),
    *_options("special_groups", orphan=30, unsupported=30, extreme_poverty=30, martyr=30, subsistence=25),
    *_options("special_groups", unstable=25, marginal=25, sudden_hardship=25, lifted_from_poverty=20),
    *_options("special_groups", disabled=20, near_subsistence=15, essential_costs=15, disabled_parent=15),
    *_options("special_groups", other_low_income=10),
    *_options("family_type", orphan=15, single_parent=10, divorced=4),
    *_options("parents_health", serious=12, disabled=10, chronic=5),
    *_options("household_type", rural=3),
    *_options("disaster", yes=6),
    *_options("accident", yes=6),
    *_bands("earners", (None, 1, 8), (1, 2, 4)),
    *_bands("children_university", (2, None, 5)),
    *_bands("children_high_school", (1, None, 3)),
    *_bands("elderly_supported", (2, None, 3)),
    *_bands("unable_to_work", (1, None, 5)),
    *_bands("unemployed", (1, None, 4)),
    *_bands("debt", (10000, 50000, 3), (50000, None, 6)),
)


def rules_for(round: Round) -> tuple[Rule, ...]:
    """The round's own sheet, else the latest earlier round's, else the shipped one."""
    sheets = PointsSheet.objects.filter(round__in=Round.objects.up_to(round))
    latest = sheets.order_by("-round__year", "-round_id").first()
    return tuple(Rule(**each) for each in latest.rules) if latest else SHIPPED_RULES


def rules_digest(rules: Sequence[Rule]) -> str:
    return digest([asdict(rule) for rule in rules])


def require_seen(rules: Sequence[Rule], seen: str) -> None:
    if seen != rules_digest(rules):
        raise Refusal(gettext("Someone else has just changed the points sheet, so nothing was saved."))


@transaction.atomic
def save_rules(actor: User, round: Round, rules: Sequence[Rule], seen: str) -> None:
    """`seen` is the `rules_digest` of the sheet that the actor began from."""
    require(actor, Role.OFFICE)
    hold_form(round)
    require_open(round)
    require_seen(rules_for(round), seen)
    if len(rules) > MAX_RULES:
        raise Refusal(gettext("A points sheet may have up to %(most)s lines.") % {"most": MAX_RULES})
    PointsSheet.objects.update_or_create(round=round, defaults={"rules": [asdict(rule) for rule in rules]})
    audit.record(actor, gettext_noop("Changed the points sheet"), round, lines=len(rules))
