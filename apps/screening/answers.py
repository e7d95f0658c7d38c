"""A round's applications, as the tables that `hardship` takes."""

import pandas as pd

from apps.campus.models import Round
from apps.questionnaires.evidence import Sheet, sheets
from apps.screening.inputs import Inputs, labels_of
from hardship.screening import Answers


def answers_for(round: Round, inputs: Inputs) -> Answers | None:
    enrolled = {member.number for member in inputs.members}
    own = {number: sheet for number, sheet in sheets(round).items() if number in enrolled}
    if not own:
        return None
    points = pd.Series({number: sheet.points for number, sheet in own.items()}, dtype=float)
    contradicted = [number for number, sheet in own.items() if sheet.contradicted]
    if inputs.taught_by is None or inputs.taught_by == round:
        return Answers(_table(own), points, contradicted)
    earlier, labels = sheets(inputs.taught_by), labels_of(inputs.taught_by, inputs.settings.levels)
    given = pd.Series({number: labels[number][0] for number in earlier}, dtype="Int64")
    return Answers(_table(own), points, contradicted, _table(earlier), given)


def _table(found: dict[str, Sheet]) -> pd.DataFrame:
    return pd.DataFrame([sheet.inputs for sheet in found.values()], index=list(found))
