from statistics import fmean

import pandas as pd
from django.utils.translation import gettext, gettext_noop

from apps.accounts.refusal import Refusal
from apps.insights.figures import ANSWER
from apps.insights.habits import habits_of
from apps.insights.marks import Term, terms_by_student
from apps.insights.models import Topic
from apps.insights.scope import Scope
from apps.insights.services import publishing, scope_of_job
from apps.jobs.work import Work
from apps.questionnaires.evidence import sheets
from apps.screening.inputs import Inputs, Member, gather
from hardship.evaluation.shares import SMALLEST_GROUP
from hardship.insights.patterns import find_rules, shares_by_band
from hardship.screening.coverage import find_coverage

CHARTED = ("meal_price", "breakfast_entropy", "first_meal_hour")


def calculate(work: Work, round_id: int, viewer_id: int | None) -> None:
    scope = scope_of_job(Topic.PATTERNS, round_id, viewer_id)
    work.progress(0, gettext_noop("Measuring how students live"))
    inputs = gather(scope.round)
    levels = _levels(scope, inputs)
    if len(levels) < SMALLEST_GROUP:
        raise Refusal(
            gettext(
                "The list covers fewer than ten of your students. "
                "The aid office needs to import their year groups' list."
            )
        )
    habits = habits_of(scope.enrolments, scope.round, inputs.card_dates, [*CHARTED, "meals_per_month"])
    grades = _grades(scope)
    table = habits.join(grades, how="outer").reindex(levels.index)

    work.progress(0.7, gettext_noop("Looking for patterns"))
    applicants = {number: sheet.inputs for number, sheet in sheets(scope.round).items() if number in levels}
    # Most applicants are listed, so among everyone any answer at all would seem to go with hardship.
    groups = {"everyone": find_rules(table, levels)}
    if len(applicants) >= SMALLEST_GROUP:
        answers = pd.DataFrame(list(applicants.values()), index=list(applicants)).add_prefix(ANSWER)
        groups["applicants"] = find_rules(answers.join(table), levels.loc[answers.index])
    data = {
        "list": str(inputs.taught_by),
        "students": len(levels),
        "share": float((levels > 0).mean()),
        "bands": {name: shares_by_band(table[name], levels) for name in (*CHARTED, str(grades.name))},
        "groups": groups,
    }
    with publishing(work, scope, data):
        pass


def _levels(scope: Scope, inputs: Inputs) -> pd.Series:
    """The viewer's students of whom the list says something. Coverage is judged over the whole campus."""
    students = pd.DataFrame(inputs.members, columns=list(Member._fields)).set_index("number")
    students = students.astype({"entry_year": "Int64", "label": "Int64"})
    students["group"] = students["entry_year"].astype("string").fillna("").astype(str)
    assessed = find_coverage(students, inputs.settings.assessed).students
    return students["label"][assessed & students["enrolment_id"].isin(scope.ids)].dropna().astype(int)


def _grades(scope: Scope) -> pd.Series:
    """Marks, grade points or ranks: whichever the registry gave for most students."""
    held = {number: _overall(terms) for number, terms in terms_by_student(scope.enrolments, scope.round)}
    table = pd.DataFrame(list(held.values()), list(held), ["mean_mark", "gpa", "place"], dtype=float)
    rows = scope.enrolments.values_list("student__number", "college", "major", "entry_year")
    peers = pd.Series({number: str(group) for number, *group in rows})
    table["place"] = table["place"].groupby(peers.reindex(table.index)).rank(pct=True)
    return table[str(table.count().idxmax())]


def _overall(terms: dict[str, Term]) -> list[float | None]:
    known = (
        [value for term in terms.values() if (value := getattr(term, name)) is not None]
        for name in ("average", "gpa", "rank")
    )
    return [fmean(values) if values else None for values in known]
