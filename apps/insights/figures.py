"""The figures that insights speak of, in words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# These keep the office's own names apart from ours.
ANSWER, MEASURE = "answer:", "measure:"


def number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def mark(value: float) -> str:
    return f"{value:.1f}"


def _clock(hour: float) -> str:
    return "{:02}:{:02}".format(*divmod(round(hour * 60), 60))


@dataclass(frozen=True)
class Figure:
    label: "StrOrPromise"
    show: Callable[[float], str] = number

    def band(self, low: float | None, high: float | None) -> str:
        if low is None:
            return gettext("up to %(high)s") % {"high": self.show(high or 0)}
        if high is None:
            return gettext("over %(low)s") % {"low": self.show(low)}
        return f"{self.show(low)}–{self.show(high)}"


FIGURES = {
    "meal_price": Figure(_("Price of lunch or dinner"), "¥{:.2f}".format),
    "meals_per_month": Figure(_("Canteen meals a month")),
    "breakfast_entropy": Figure(_("Irregularity of breakfast time")),
    "first_meal_hour": Figure(_("Time of the day's first meal"), _clock),
    "breakfast_visits": Figure(_("Breakfasts a month"), mark),
    "library_visits": Figure(_("Library visits a month"), mark),
    "active_share": Figure(_("Term days on campus"), "{:.0%}".format),
    "mean_mark": Figure(_("Average mark")),
    "gpa": Figure(_("Grade point")),
    "place": Figure(_("Place by grades, from the top"), "{:.0%}".format),
    "average": Figure(_("Last term's average"), mark),
    "earlier": Figure(_("Earlier terms' average"), mark),
    "failed": Figure(_("Courses failed last term")),
}


def figure(key: str) -> Figure:
    return FIGURES.get(key) or Figure(key.removeprefix(MEASURE))
