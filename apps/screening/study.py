"""The job that makes the papers' slower comparisons for a run."""

from typing import Any

import pandas as pd
from django.utils.translation import gettext, gettext_noop
from threadpoolctl import threadpool_limits

from apps.accounts import audit
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.grades.standing import grade_standing
from apps.jobs.work import Work
from apps.screening.inputs import Inputs, declined_since, gather
from apps.screening.models import Run, Study
from apps.screening.services import require_same_inputs
from apps.screening.tables import answers_for, behaviour_for, students_of
from hardship.evaluation.hu import compare_classifiers
from hardship.evaluation.ma import before_and_after, with_grades
from hardship.screening.crossfit import lots
from hardship.screening.features import card_features
from hardship.screening.rules import MA_FEATURES

# An SVM's work grows with the square of its students.
MOST_STUDENTS = 3000


def study_run(work: Work, run_id: int) -> None:
    run = Run.objects.get(pk=run_id)
    require_same_inputs(run)
    work.progress(0, gettext_noop("Measuring how students live"))
    inputs = gather(run.round)
    students = students_of(inputs)
    assessed = list(run.results.filter(assessed=True).values_list("enrolment", flat=True))
    levels = students["label"][students["enrolment_id"].isin(assessed) & ~students["prompted"]].dropna()
    with threadpool_limits(1):
        tables = _on_cards(work, run, inputs, students, levels) | _on_answers(work, run, inputs, levels)
    with work.publishing():
        require_same_inputs(Run.objects.get(pk=run_id))
        if declined_since(run.round, inputs):
            raise Refusal(
                gettext("A student withdrew from card analysis meanwhile. Try again, without them.")
            )
        Study.objects.update_or_create(run=run, defaults={"tables": tables})
        audit.record(work.actor, gettext_noop("Finished the papers' comparisons"), run)


def _on_cards(
    work: Work, run: Run, inputs: Inputs, students: pd.DataFrame, levels: pd.Series
) -> dict[str, Any]:
    behaviour, seed = behaviour_for(run.round, inputs), inputs.settings.seed
    groups = students["entry_year"].astype("string").fillna("").astype(str)
    if not (behaviour and (cards := card_features(behaviour, groups, seed))):
        return {}
    work.progress(0.3, gettext_noop("Comparing classifiers"))
    known = levels.index.intersection(cards.habits.index)
    sample = known[lots(known, seed).argsort()[:MOST_STUDENTS]]
    habits, listed = cards.habits.loc[sample, MA_FEATURES], (levels[sample] > 0).astype(bool)
    opinions = run.results.values_list("enrolment__student__number", "second_opinion")
    clustered = pd.Series(dict(opinions)).reindex(sample).dropna().astype(bool)
    return {
        "relabelling": before_and_after(
            habits.loc[clustered.index], listed[clustered.index], clustered, seed
        ),
        "grades": with_grades(habits, _grades(students["enrolment_id"][sample].tolist()), listed, seed),
    }


def _on_answers(work: Work, run: Run, inputs: Inputs, levels: pd.Series) -> dict[str, Any]:
    work.progress(0.5, gettext_noop("Comparing classifiers"))
    if (answers := answers_for(run.round, inputs)) is None:
        return {}
    sheets = answers.sheets if answers.earlier is None or answers.earlier.empty else answers.earlier
    seed = inputs.settings.seed
    return {
        "bootstrap": compare_classifiers(sheets, levels, seed, lambda done: work.progress(0.5 + done / 2))
    }


def _grades(enrolment_ids: list[int]) -> pd.DataFrame:
    """Ma's two grade features. Only their order matters."""
    graded = Enrolment.objects.filter(pk__in=enrolment_ids, student__transcripts__isnull=False).distinct()
    rows = {
        each.student.number: (
            each.college_id,
            each.major,
            standing.average,
            standing.gpa,
            standing.rank,
            standing.rank_of,
        )
        for each in graded.select_related("student", "round").order_by("pk")
        if (standing := grade_standing(each))
    }
    columns = ["college", "major", "average", "gpa", "rank", "rank_of"]
    table = pd.DataFrame(list(rows.values()), list(rows), columns).astype(dict.fromkeys(columns[2:], float))
    grade = table["average"].rank(pct=True).fillna(table["gpa"].rank(pct=True))
    peers = table.groupby(["college", "major"], dropna=False).ngroup()
    # The registry's own rank comes first, even where it does not say out of how many.
    place = (table["rank"] / table["rank_of"]).fillna(table["rank"].groupby(peers).rank(pct=True))
    return pd.DataFrame({"grade": grade, "grade_rank": place.fillna((-grade).groupby(peers).rank(pct=True))})
