"""The report's names for things. A key that has none is shown as it is."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Sex
from apps.screening.wording import FIGURES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Labels = Mapping[str, "StrOrPromise"]

METHODS: Labels = {
    "combined": _("Combined estimate"),
    "answers_only": _("Answers alone, combined"),
    "logistic": _("Logistic regression"),
    "md_knn": _("Nearest neighbours (MD-KNN)"),
    "kmeans": _("Seeded k-means"),
    "ffm": _("Field-aware factorisation machine (FFM)"),
    "fm": _("Factorisation machine (FM)"),
    "svm": _("Support vector machine"),
    "naive_bayes": _("Naive Bayes"),
    "tree": _("Decision tree"),
    "points": _("Points sheet"),
    "sixty_meals": _("Simple rule: 60 meals a month, then cheapest"),
    "lowest_spend": _("Simple rule: lowest spending"),
    "commonest": _("Always the commonest level"),
    "random": _("At random"),
}
# As they read within a sentence.
RULES: Labels = {
    "points": _("the points sheet"),
    "sixty_meals": _("the rule of 60 cheap meals a month"),
    "lowest_spend": _("the rule of lowest spending"),
    "kmeans": _("how often and how cheaply they eat"),
}
FEATURES: Labels = {
    **{figure: words.label for figure, words in FIGURES.items()},
    "meals_per_100_yuan": _("Meals for ¥100"),
    "first_meal_hour": _("Time of the first meal"),
    "breakfast_entropy": _("Irregular breakfast times"),
    "dining_entropy": _("Irregular meal times"),
    "shopping_entropy": _("Irregular shopping times"),
    "library_entropy": _("Irregular library times"),
    "grade": _("Grade average"),
    "grade_rank": _("Rank by grades"),
    "cards": _("The four card habits together"),
    "cards_and_grades": _("Card habits with grades"),
}
POOLS: Labels = {
    "answers": _("Applicants"),
    "cards": _("Students who did not apply"),
    "all_cards": _("Everyone with card data, on cards alone"),
}
TRAITS: Labels = {
    "sex": _("Sex"),
    "home": _("Urban or rural home"),
    "year": _("Year of entry"),
    "college": _("College"),
}
HOMES: Labels = {"urban": _("Urban"), "rural": _("Rural")}
MOVES: Labels = {
    "unlisted": _("Not listed, and clustered with the others"),
    "listed": _("Listed, and clustered with hardship"),
    "to_hardship": _("Not listed, but clustered with hardship"),
    "from_hardship": _("Listed, but clustered with the others"),
}
INPUTS: Labels = {
    "roster": _("the roster"),
    "cards": _("the card data"),
    "answers": _("the applications"),
    "list": _("the committee's list"),
    "settings": _("the options"),
}


def label(labels: Labels, key: str) -> str:
    return str(labels.get(key) or key.replace("_", " ").capitalize())


def group_name(key: str) -> str:
    return gettext("Entered %(year)s") % {"year": key} if key else gettext("No year of entry")


def trait_value(trait: str, key: str) -> str:
    if trait == "college":
        return key
    return group_name(key) if trait == "year" else label({**HOMES, **dict(Sex.choices)}, key)
