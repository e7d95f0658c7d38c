"""How far to trust a run: one sentence for the applicants, and one for the others."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from apps.screening.labels import POOLS, RULES, label
from hardship.vocabulary import Pool

# The AUC from which an order is called useful, and strong.
USEFUL, STRONG = 0.7, 0.85


@dataclass(frozen=True)
class Verdict:
    title: str
    sentence: str
    notes: list[str]

    def __str__(self) -> str:
        line = gettext("%(question)s: %(answer)s") % {"question": self.title, "answer": self.sentence}
        return "\n  ".join([line, *self.notes])


def verdicts(report: dict[str, Any]) -> list[Verdict]:
    return [_verdict(report, pool) for pool in Pool if report["pools"][pool]["students"]]


def pool_title(report: dict[str, Any], key: str) -> str:
    if key == Pool.CARDS and not report["pools"][Pool.ANSWERS]["students"]:
        return gettext("Students with card data")
    return label(POOLS, key)


def basis(report: dict[str, Any], pool: str) -> str:
    """Card models are taught, calibrated and chosen on everyone with cards, so that is what judges them."""
    return "all_cards" if pool == Pool.CARDS and "all_cards" in report["measured"] else pool


def order_key(report: dict[str, Any], pool: str) -> str:
    """The method that the pool's queue follows."""
    ordered_by = report["pools"][pool].get("ordered_by") or ""
    return "combined" if ordered_by == "model" else ordered_by


def _verdict(report: dict[str, Any], pool: Pool) -> Verdict:
    measured, key = report["measured"].get(basis(report, pool), {}), order_key(report, pool)
    own, notes = measured.get("methods", {}).get(key), []
    if report["pools"][pool]["method"] != "model":
        sentence = gettext(
            "The list is missing, too short or too one-sided to learn from, so the order follows %(rule)s, "
            "and need is not estimated."
        ) % {"rule": label(RULES, key)}
        notes.append(_graded(own) if own else gettext("This order has not been measured."))
    elif not own:
        sentence = gettext("This order has not been measured.")
    elif key == "combined":
        sentence = _graded(own)
        notes += [_against_rule(own, measured["lead"])] if measured["lead"] else []
    else:
        sentence = gettext("The model does worse here than %(rule)s, so the queue follows that instead.")
        sentence %= {"rule": label(RULES, key)}
        notes.append(_graded(own))
    apart = report["measured"].get(pool, {}).get("methods", {}).get(key, {})
    notes += _caveats(report, pool, apart)
    if "missed" in apart:
        missed = gettext(
            "Given as many places as the committee gave, it would miss %(share)s of those listed."
        )
        notes.append(missed % {"share": f"{apart['missed']['share']:.0%}"})
    return Verdict(pool_title(report, pool), sentence, notes)


def _graded(own: dict[str, Any]) -> str:
    if own["low"] <= 0.5:
        grade = gettext("Not clearly better than chance")
    elif own["auc"] < USEFUL:
        grade = gettext("A weak guide")
    else:
        grade = gettext("A useful guide") if own["auc"] < STRONG else gettext("A strong guide")
    return gettext(
        "%(grade)s: shown one listed and one unlisted student, it puts the listed one first %(times).0f "
        "times in 100, where a coin manages 50."
    ) % {"grade": grade, "times": 100 * own["auc"]}


def _against_rule(own: dict[str, Any], lead: dict[str, Any]) -> str:
    if lead["low"] > 0:
        sentence = gettext("That is clearly better than %(rule)s, which manages %(times).0f.")
    else:
        sentence = gettext("That is not clearly better than %(rule)s, which manages %(times).0f.")
    return sentence % {"rule": label(RULES, lead["rule"]), "times": 100 * (own["auc"] - lead["lead"])}


def _caveats(report: dict[str, Any], pool: Pool, apart: dict[str, Any]) -> list[str]:
    if basis(report, pool) != pool:
        if apart:
            sentence = gettext(
                "These figures count everyone with card data. Among those who did not apply, it manages "
                "%(times).0f in 100."
            )
            return [sentence % {"times": 100 * apart["auc"]}]
        return [
            gettext(
                "These figures count everyone with card data. Too few who did not apply are listed to "
                "measure them apart."
            )
        ]
    match report["pools"][pool].get("taught_by"):
        case "earlier_list":
            return [
                gettext(
                    "Need may run low: it was learnt from an earlier list without that round's applications, "
                    "so an applicant who did not apply then counted as not recognised."
                )
            ]
        case "earlier_round":
            return [gettext("This was learnt and measured on an earlier round's applications.")]
    return []
