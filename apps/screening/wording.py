"""Flags, figures and reasons in plain words."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from hardship.vocabulary import Check, Figure, Flag

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# From a question's key and an answer to both in words.
Describe = Callable[[str, Any], tuple[str, str]]


@dataclass(frozen=True)
class FlagWords:
    label: "StrOrPromise"
    meaning: "StrOrPromise"
    symbol: str


FLAGS: dict[str, FlagWords] = {
    Flag.OVERLOOKED: FlagWords(
        _("Overlooked"), _("Not on the list, but looks like those who are."), "eye-search"
    ),
    Flag.LEVEL_LOW: FlagWords(
        _("Level low"), _("On the list, but the evidence points higher."), "trending-up"
    ),
    Flag.SECOND_LOOK: FlagWords(
        _("Second look"), _("On the list, but the evidence is unlike the others'."), "zoom-question"
    ),
    Flag.CHECK_ANSWERS: FlagWords(
        _("Check answers"), _("The application is unusual, or contradicts itself."), "help-hexagon"
    ),
    Flag.NOT_REAPPLIED: FlagWords(
        _("Not reapplied"), _("On last round's list, but has not applied this time."), "calendar-off"
    ),
    Flag.SPECIAL_GROUP: FlagWords(
        _("Special group"), _("In a special group, and not on the list. They may decline."), "shield-heart"
    ),
    Flag.RANDOM_SAMPLE: FlagWords(
        _("Random sample"),
        _("Not on the list, and drawn by lot. Look into it as you would any other."),
        "dice-5",
    ),
}


@dataclass(frozen=True)
class FigureWords:
    label: "StrOrPromise"
    sentence: "StrOrPromise"
    pattern: str

    def show(self, value: float | None) -> str:
        return "–" if value is None else self.pattern.format(value)


FIGURES: dict[str, FigureWords] = {
    Figure.MEAL_PRICE: FigureWords(_("Lunch or dinner"), _("Lunch and dinner average %(value)s"), "¥{:.2f}"),
    Figure.BREAKFAST_PRICE: FigureWords(_("Breakfast"), _("Breakfast averages %(value)s"), "¥{:.2f}"),
    Figure.MEALS_PER_MONTH: FigureWords(
        _("Canteen meals a month"), _("Eats %(value)s canteen meals a month"), "{:.0f}"
    ),
    Figure.DAILY_SPEND: FigureWords(_("Spending a day"), _("Spends %(value)s a day"), "¥{:.2f}"),
    Figure.SHOP_SPEND: FigureWords(_("In shops a month"), _("Spends %(value)s a month in shops"), "¥{:.0f}"),
    Figure.WEEKEND_SHARE: FigureWords(
        _("Weekend days with a canteen meal"), _("Eats in the canteen on %(value)s of weekend days"), "{:.0%}"
    ),
    Figure.VACATION_SHARE: FigureWords(
        _("Vacation days on campus"), _("Stays on campus for %(value)s of the vacations"), "{:.0%}"
    ),
    Figure.TOPUP_SIZE: FigureWords(
        pgettext_lazy("amount", "Top-up"), _("Tops up %(value)s at a time"), "¥{:.0f}"
    ),
}


@dataclass(frozen=True)
class Reason:
    text: str
    raises: bool

    def __str__(self) -> str:
        pattern = (
            gettext("%(reason)s (points to need)") if self.raises else gettext("%(reason)s (points away)")
        )
        return pattern % {"reason": self.text}


def reasons(stored: Iterable[Mapping[str, Any]], describe: Describe) -> list[Reason]:
    return [
        Reason(_figure(reason) if "figure" in reason else _answer(reason, describe), reason["raises"])
        for reason in stored
    ]


def checks(stored: Iterable[Mapping[str, Any]], describe: Describe) -> list[str]:
    """Why `check_answers` was raised."""
    return [_check(check, describe) for check in stored]


def _figure(reason: Mapping[str, Any]) -> str:
    words = FIGURES[reason["figure"]]
    own = words.sentence % {"value": words.show(reason["value"])}
    if reason["peers"] is None:
        return own
    return gettext("%(own)s, against %(peers)s in the year group") % {
        "own": own,
        "peers": words.show(reason["peers"]),
    }


def _answer(reason: Mapping[str, Any], describe: Describe) -> str:
    question, answer = describe(reason["question"], reason["value"])
    own = gettext("%(question)s: %(answer)s") % {"question": question, "answer": answer}
    usual = describe(reason["question"], reason["peers"])[1] if reason["peers"] not in (None, []) else ""
    if usual in ("", answer):
        return own
    return gettext("%(own)s, against %(peers)s for a typical applicant") % {"own": own, "peers": usual}


def _check(check: Mapping[str, Any], describe: Describe) -> str:
    if check["kind"] == Check.IDENTICAL:
        return gettext("%(count)s applications give exactly these answers.") % {"count": check["count"]}
    if check["kind"] == Check.UNUSUAL:
        questions = gettext("; ").join(describe(key, None)[0] for key in check["questions"])
        sentence = gettext("Few applicants answer like this, above all: %(questions)s. Rare is not untrue.")
        return sentence % {"questions": questions}
    return gettext("Some answers cannot all be true.")
