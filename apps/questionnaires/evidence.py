"""What screening and review may know of the applications. Callers check who may see the student."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet, TextField
from django.db.models.fields.json import HasKey
from django.db.models.functions import Cast
from django.utils.translation import gettext

from apps.accounts.digests import digest
from apps.campus.models import Enrolment, Round
from apps.questionnaires import household
from apps.questionnaires.checks import contradictions
from apps.questionnaires.definition import Form, Kind, Mark, Question
from apps.questionnaires.models import Application
from apps.questionnaires.office.inputs import DERIVED, InputReader, Inputs, ever_asked, form_of, in_words
from apps.questionnaires.office.models import AgencyEntry
from apps.questionnaires.office.points import Rule, rules_digest, rules_for
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import starting_form
from apps.tables.masking import with_numbers_masked


@dataclass(frozen=True)
class Sheet:
    # A float, an option's key or a list of keys. Text that the office switched on is a category of its own.
    inputs: Inputs
    points: float | None  # None where the points sheet fits none of the form.
    contradicted: bool


@dataclass(frozen=True)
class PointsLine:
    label: str
    answer: str
    points: float


@dataclass(frozen=True)
class Points:
    total: float
    lines: list[PointsLine]


@dataclass(frozen=True)
class SpecialGroup:
    name: str
    source: str
    declared: bool


def applications_in(round: Round) -> QuerySet[Application]:
    """Those that count. Found by their form, which spares reading every student."""
    return Application.objects.counted().filter(version__in=round.form_versions.all())


def sheets(round: Round, teaching: Round | None = None) -> dict[str, Sheet]:
    """The applicants by student number. The latest form's switches hold for every version's answers.

    Where the sheets are `teaching` a later round, a question must be switched on in both.
    """
    read, rules = _scoring(round, teaching)
    checked = {version.pk: _checked_part(version.form) for version in round.form_versions.all()}
    applications = Application.objects.counted().filter(enrolment__round=round, version__in=checked)
    rows = applications.order_by("pk").values_list("enrolment__student__number", "version", "answers")
    found = {}
    for number, version, answers in rows.iterator():
        inputs = read(answers)
        found[number] = Sheet(inputs, _total(rules, inputs), bool(contradictions(checked[version], answers)))
    return found


def points_for(round: Round, enrolment_ids: Iterable[int]) -> dict[int, float | None]:
    """By enrolment ID, for those of them who have applied."""
    read, rules = _scoring(round)
    own = Application.objects.counted().filter(enrolment__in=enrolment_ids)
    rows = own.values_list("enrolment", "answers")
    return {pk: _total(rules, read(answers)) for pk, answers in rows}


def describe(round: Round) -> Callable[[str, Any], tuple[str, str]]:
    """A function from an input's key and value to its label and that value in words."""
    questions = {key: Question(key, Kind.NUMBER, label) for key, label in DERIVED.items()}
    questions |= _ever_asked(round).questions

    def words(key: str, value: Any) -> tuple[str, str]:
        if (question := questions.get(key)) is None:
            return gettext("A question that has since been removed"), ""
        answer = gettext("Not answered") if value is None else in_words(question, value)
        return str(question.label), with_numbers_masked(answer)

    return words


def answers_version(round: Round) -> str:
    """Changes with what `sheets` gives, and not with drafts or wording. Empty while nobody has applied."""
    applications = applications_in(round).order_by("pk")
    submissions = list(applications.values_list("pk", Cast("submitted_at", TextField())))
    if not submissions:
        return ""
    used = [each for each in starting_form(round).questions.values() if each.for_models]
    switches = sorted((each.key, each.mark or "") for each in used)
    return digest([submissions, switches, rules_digest(_scoring(round)[1])])


def points_of(application: Application) -> Points | None:
    """None if the application does not count, or the points sheet fits none of the form."""
    read, rules = _scoring(application.enrolment.round)
    if not (rules and application.is_counted):
        return None
    inputs, lines = read(application.answers), []
    for rule in rules:
        if rule.holds(inputs):
            question = read.questions[rule.key]
            answer = in_words(question, rule.option or inputs[rule.key])
            lines.append(PointsLine(str(question.label), answer, rule.points))
    return Points(float(sum(line.points for line in lines)), lines)


def special_groups(enrolment: Enrolment) -> list[SpecialGroup]:
    """From the agencies' lists, then as declared, whether or not models may use that question."""
    groups = [
        SpecialGroup(entry.group or gettext("Special group"), entry.agency or gettext("Agency list"), False)
        for entry in enrolment.agency_entries.order_by("pk")
    ]
    if application := Application.objects.counted().filter(enrolment=enrolment).first():
        for question in _ever_asked(enrolment.round).marked(Mark.SPECIAL_GROUPS):
            groups += [
                SpecialGroup(in_words(question, key), gettext("Declared by the student"), True)
                for key in household.special_groups(form_of([question]), application.answers)
            ]
    return list(dict.fromkeys(groups))


def in_special_group(round: Round, within: Iterable[int] | None = None) -> Q:
    """For `round.enrolments.filter`. Given some enrolment IDs, it reads only their answers."""
    declared, entered = applications_in(round), AgencyEntry.objects.all()
    if within is not None:
        declared = Application.objects.counted().filter(enrolment__in=within)
        entered = entered.filter(enrolment__in=within)
    found = entered.order_by().values("enrolment")
    for question in _ever_asked(round).marked(Mark.SPECIAL_GROUPS):
        answered = declared.filter(_HasKey(F("answers"), question.key))
        found = found.union(answered.values("enrolment"), all=True)
    return Q(pk__in=found)


class _HasKey(HasKey):
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        """SQLite uses a partial index only if the path is written out, which is safe for a plain word."""
        sql, params = super().as_sqlite(compiler, connection)
        return (sql % f"'{params[0]}'", ()) if self.rhs.isidentifier() else (sql, params)


def _scoring(round: Round, teaching: Round | None = None) -> tuple[InputReader, list[Rule]]:
    form = starting_form(round)
    if teaching:
        used = {key for key, each in starting_form(teaching).questions.items() if each.for_models}
        form = form_of(each for key, each in form.questions.items() if key in used)
    read = InputReader(form)
    return read, [rule for rule in rules_for(round) if rule.fits(read.questions)]


def _total(rules: list[Rule], inputs: Inputs) -> float | None:
    return float(sum(rule.points for rule in rules if rule.holds(inputs))) if rules else None


def _ever_asked(round: Round) -> Form:
    return ever_asked([version.form for version in round.form_versions.all()] or [starting_form(round)])


def _checked_part(form: Form) -> Form:
    """The checks search the form for each sheet, so they get only the questions that they can know."""
    return form_of(
        each
        for each in form.questions.values()
        if each.mark or each.kind == Kind.MEMBERS or each.key in SHIPPED_FORM.questions
    )
