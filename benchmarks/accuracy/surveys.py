"""The estimate from answers, against each survey's list."""

import pandas as pd

from hardship.screening.queues import suggest_levels
from hardship.vocabulary import Pool

from .data import SETTINGS, SURVEYS, Data, screen_sheets
from .measures import auc, calibration_error, compare, macro_f1


def against_the_list(data: Data) -> None:
    for name in SURVEYS:
        sheets, levels = data.survey(name)
        screening = screen_sheets(sheets, levels)
        scores = screening.scores[Pool.ANSWERS][["combined", "logistic", "ffm"]]
        cuts = {f"{each}, cut": suggest_levels(-scores[each], levels, SETTINGS.levels) for each in scores}
        suggested = pd.DataFrame({"suggested level": screening.results["suggested_level"], **cuts})
        compare(f"{name}: AUC", auc, levels > 0, scores)
        compare(f"{name}: macro-F1", macro_f1, levels, suggested.astype(int))
        compare(f"{name}: calibration error", calibration_error, levels > 0, screening.results[["need"]])
