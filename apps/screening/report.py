"""A run's measurements, in words for the office."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from apps.screening.inputs import gather
from apps.screening.models import RaisedFlag, Run
from apps.screening.wording import FLAGS, FlagWords

METHODS = {
    "combined": _("Combined estimate"),
    "logistic": _("Logistic regression"),
    "trees": _("Extra trees"),
    "md_knn": _("Nearest neighbours (MD-KNN)"),
    "kmeans": _("Seeded k-means"),
    "sixty_meals": _("Simple rule: 60 meals a month, then cheapest"),
    "lowest_spend": _("Simple rule: lowest spending"),
}
INPUTS = {
    "roster": _("the roster"),
    "cards": _("the card data"),
    "answers": _("the applications"),
    "list": _("the committee's list"),
    "settings": _("the options"),
}


def group_name(key: str) -> str:
    return gettext("Entered %(year)s") % {"year": key} if key else gettext("No year of entry")


def changed_inputs(run: Run) -> list[str]:
    versions = gather(run.round).versions
    return [name for name in INPUTS if run.inputs.get(name) != versions[name]]


def _on_cards(pool: dict[str, Any]) -> str:
    if "combined" not in pool["agreement"]:
        return gettext(
            "There is no list to learn from, or too short a one, so students are ordered by how often "
            "and how cheaply they eat. Need is not estimated, and the order has not been measured."
        )
    return gettext(
        "Shown one listed and one unlisted student, this run puts the listed one first %(model).0f times "
        "in 100. The usual rule of 60 cheap meals a month manages %(rule).0f, and a coin 50."
    ) % {
        "model": 100 * pool["agreement"]["combined"]["auc"],
        "rule": 100 * pool["agreement"]["sixty_meals"]["auc"],
    }


def _on_answers(pool: dict[str, Any]) -> str:
    if "combined" not in pool["agreement"]:
        return gettext("The order of the applicants could not be measured against a list.")
    return gettext("Among applicants, it puts the listed one first %(model).0f times in 100.") % {
        "model": 100 * pool["agreement"]["combined"]["auc"]
    }


VERDICTS = {"cards": _on_cards, "answers": _on_answers}


@dataclass(frozen=True)
class Report:
    run: Run

    @property
    def verdicts(self) -> list[str]:
        pools = self.run.report["pools"]
        found = [say(pools[key]) for key, say in VERDICTS.items() if pools[key]["students"]]
        return found or [
            gettext("No student has enough evidence to be screened. Check the round's card dates.")
        ]

    @property
    def flags(self) -> list[tuple[FlagWords, int]]:
        raised = Counter(RaisedFlag.objects.filter(result__run=self.run).values_list("flag", flat=True))
        return [(words, raised[flag]) for flag, words in FLAGS.items()]

    @property
    def agreement(self) -> list[dict[str, Any]]:
        measured = self.run.report["agreement"]
        return [{"name": name, **measured[key]} for key, name in METHODS.items() if measured.get(key)]

    @property
    def groups(self) -> list[dict[str, Any]]:
        return [{**group, "name": group_name(group["key"])} for group in self.run.report["groups"]]

    @property
    def warnings(self) -> list[str]:
        """What the office must know before it trusts the queues."""
        report = self.run.report
        sentences = []
        unassessed = [group["name"] for group in self.groups if not group["assessed"]]
        unassessed += report["unassessed_colleges"]
        if unassessed and report["method"] == "model":
            sentence = gettext(
                "Unassessed: %(groups)s. The list has almost nobody from there, so these students are "
                "screened, but teach the models nothing."
            )
            sentences.append(sentence % {"groups": gettext("; ").join(unassessed)})
        if unknown := report["students"] - report["scored"]:
            sentence = ngettext(
                "%(count)s student has too little evidence. That means unknown, not “not in need”.",
                "%(count)s students have too little evidence. That means unknown, not “not in need”.",
                unknown,
            )
            sentences.append(sentence % {"count": f"{unknown:,}"})
        return sentences
