"""A round's inputs, as the tables that `hardship` takes."""

import pandas as pd

from apps.campus.models import Round, Sex
from apps.cards.behaviour import behaviour_of
from apps.questionnaires.evidence import Sheet, sheets
from apps.questionnaires.models import Application
from apps.screening.inputs import Inputs, Member, labels_of
from apps.screening.labels import HOMES
from hardship.cards.behaviour import Behaviour
from hardship.screening import Answers


def students_of(inputs: Inputs) -> pd.DataFrame:
    students = pd.DataFrame(inputs.members, columns=list(Member._fields)).set_index("number")
    return students.astype({"entry_year": "Int64", "label": "Int64"})


def behaviour_for(round: Round, inputs: Inputs) -> Behaviour | None:
    consenting = [each.number for each in inputs.members if not each.declined_cards]
    return behaviour_of(consenting, inputs.card_dates, round.hours) if inputs.card_dates else None


def traits_of(round: Round, students: pd.DataFrame) -> pd.DataFrame:
    """For the fairness table alone, and so apart from what the models are given."""
    applications = Application.objects.counted().filter(enrolment__round=round)

    def answers_to(question: str, options: list[str]) -> dict[str, str]:
        given = applications.values_list("enrolment__student__number", f"answers__{question}")
        return {number: answer for number, answer in given if answer in options}

    on_roster = round.enrolments.exclude(student__sex="").values_list("student__number", "student__sex")
    traits = {
        "sex": pd.Series(answers_to("sex", Sex.values) | dict(on_roster), dtype=object),
        "home": pd.Series(answers_to("household_type", list(HOMES)), dtype=object),
        "year": students["entry_year"].astype("string"),
        "college": students["college"],
    }
    return pd.DataFrame(traits, index=students.index)


def answers_for(round: Round, inputs: Inputs) -> Answers | None:
    enrolled = {member.number for member in inputs.members}
    own = {number: sheet for number, sheet in sheets(round).items() if number in enrolled}
    if not own:
        return None
    points = pd.Series({number: sheet.points for number, sheet in own.items()}, dtype=float)
    contradicted = [number for number, sheet in own.items() if sheet.contradicted]
    if inputs.taught_by is None or inputs.taught_by == round:
        return Answers(_table(own), points, contradicted)
    earlier, labels = (
        sheets(inputs.taught_by, teaching=round),
        labels_of(inputs.taught_by, inputs.settings.levels),
    )
    given = pd.Series({number: labels[number][0] for number in earlier if number in labels}, dtype="Int64")
    return Answers(_table(own), points, contradicted, _table(earlier), given)


def _table(found: dict[str, Sheet]) -> pd.DataFrame:
    return pd.DataFrame([sheet.inputs for sheet in found.values()], index=list(found))
