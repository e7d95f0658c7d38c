"""The report's pages of detail. Each has a template of its name in `screening/sections/`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _

from apps.questionnaires.evidence import describe
from apps.screening.forms import QuotaForm
from apps.screening.labels import FEATURES, INPUTS, METHODS, MOVES, POOLS, TRAITS, label, trait_value
from apps.screening.lists import compare_lists
from apps.screening.models import Run, Study
from apps.screening.report import changed_inputs
from apps.screening.services import latest_study_job
from apps.screening.verdicts import basis, order_key, pool_title
from hardship.evaluation.shares import SMALLEST_GROUP
from hardship.vocabulary import Pool

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Context = dict[str, Any]
Query = Mapping[str, Any]

MOST_QUESTIONS = 15
OUTCOMES = ("overlooked", "other", "missed")
BASELINES = ("points", "sixty_meals", "lowest_spend", "random")


def _agreement(run: Run, _query: Query) -> Context:
    report, tables = run.report, []
    for key in POOLS:
        pool, measured = Pool.ANSWERS if key == Pool.ANSWERS else Pool.CARDS, report["measured"].get(key, {})
        if measured or (key == pool and report["pools"][pool]["students"]):
            methods = measured.get("methods", {})
            # PostgreSQL does not keep the order of JSON keys.
            names = sorted(
                methods, key=lambda name: (name != "combined", name in BASELINES, -methods[name]["auc"])
            )
            rows = [
                {"name": label(METHODS, name), "orders": name == order_key(report, pool), **methods[name]}
                for name in names
            ]
            tables.append({**measured, "title": pool_title(report, key), "rows": rows})
    return {"tables": tables}


def _lists(run: Run, query: Query) -> Context:
    form = QuotaForm(query)
    form.is_valid()
    return {
        "comparisons": [
            {
                "title": pool_title(run.report, pool),
                "field": form[pool],
                "lists": compare_lists(run, pool, form.cleaned_data.get(pool)),
            }
            for pool in Pool
            if run.report["pools"][pool]["students"] and run.settings.get("list_complete")
        ],
        "smallest": SMALLEST_GROUP,
    }


def _evidence(run: Run, _query: Query) -> Context:
    report, words = run.report, describe(run.round)
    calibrations = [
        {"title": pool_title(report, key), **calibration}
        for key in (basis(report, pool) for pool in Pool)
        if (calibration := report["measured"].get(key, {}).get("calibration"))
    ]
    return {
        "calibrations": calibrations,
        "questions": [
            {"name": words(each["question"], None)[0], "rsr": each["rsr"]}
            for each in report["pools"][Pool.ANSWERS]["questions"][:MOST_QUESTIONS]
        ],
        "features": [{"name": label(FEATURES, each["feature"]), **each} for each in report["features"]],
        "moves": [
            {"move": move, "name": str(name), "points": points}
            for move, name in MOVES.items()
            if (points := [each for each in report["relabelling"] if each["move"] == move])
        ],
        "smallest": SMALLEST_GROUP,
    }


def _fairness(run: Run, _query: Query) -> Context:
    def rows(trait: str, rates: dict[str, Any]) -> list[Context]:
        return [
            {"name": trait_value(trait, key), "rates": [rates.get(each, {}).get(key) for each in OUTCOMES]}
            for key in sorted(rates["overlooked"])
        ]

    return {
        "pools": [
            {
                "title": pool_title(run.report, pool),
                "traits": [
                    {"name": name, "rows": rows(trait, traits[trait])} for trait, name in TRAITS.items()
                ],
            }
            for pool in Pool
            if (traits := run.report["fairness"].get(pool))
        ],
        "smallest": SMALLEST_GROUP,
    }


def _study(run: Run, _query: Query) -> Context:
    job, study = latest_study_job(run), Study.objects.filter(run=run).first()
    for table in filter(None, study.tables.values() if study else []):
        for row in table["rows"]:
            row["name"] = (
                label(METHODS, row["method"]) if "method" in row else label(FEATURES, row["feature"])
            )
    changed = [INPUTS[name] for name in changed_inputs(run)]
    return {"study": study, "job": job, "changed": changed}


@dataclass(frozen=True)
class Section:
    title: "StrOrPromise"
    context: Callable[[Run, Query], Context]


SECTIONS = {
    "agreement": Section(_("Agreement with the committee"), _agreement),
    "lists": Section(_("The two lists"), _lists),
    "evidence": Section(_("Charts"), _evidence),
    "fairness": Section(_("Fairness"), _fairness),
    "study": Section(_("The papers' comparisons"), _study),
    "inputs": Section(_("What went in"), lambda run, query: {}),
}
