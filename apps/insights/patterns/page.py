from functools import cached_property
from typing import Any

from django import forms
from django.core.paginator import Page, Paginator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.insights.figures import ANSWER, Figure, figure
from apps.insights.page import TopicPage
from apps.questionnaires.evidence import describe
from apps.tables.export import Column, Table
from hardship.evaluation.shares import clearly_above

GROUPS = {"everyone": _("Everyone: habits and grades"), "applicants": _("Applicants: answers too")}
DEFAULTS = {"group": "everyone", "level": "", "support": 1, "confidence": 10, "lift": 1.1}
RULE_COLUMNS = (
    Column("conditions", _("Students with")),
    Column("level", _("Level")),
    Column("covered", _("Students")),
    Column("count", _("Of whom at that level")),
    Column("support", _("Support")),
    Column("confidence", _("Confidence")),
    Column("lift", _("Lift")),
    Column("balanced", _("Balanced support")),
)
BAND_COLUMNS = (
    Column("figure", _("Figure")),
    Column("band", _("Band")),
    Column("students", _("Students")),
    Column("share", _("Share on the list")),
)


class Thresholds(forms.Form):
    group = forms.ChoiceField(label=_("Among"), choices=GROUPS)
    level = forms.ChoiceField()  # Replaced by one that offers the round's levels.
    support = forms.FloatField(label=_("Least support, %"), min_value=0, max_value=100)
    confidence = forms.FloatField(label=_("Least confidence, %"), min_value=0, max_value=100)
    lift = forms.FloatField(label=_("Least lift"), min_value=0)


class PatternsPage(TopicPage):
    @cached_property
    def levels(self) -> dict[int | None, str]:
        return {None: gettext("Any level")} | {each.rank: str(each) for each in self.scope.round.levels.all()}

    @cached_property
    def form(self) -> Thresholds:
        form = Thresholds(DEFAULTS | self.query.dict())
        form.fields["level"] = forms.ChoiceField(
            label=_("Level"),
            required=False,
            choices=[(rank or "", name) for rank, name in self.levels.items()],
        )
        return form

    @cached_property
    def group(self) -> dict[str, Any] | None:
        return self.data["groups"].get(self.form.cleaned_data["group"]) if self.form.is_valid() else None

    @cached_property
    def rules(self) -> list[dict[str, Any]]:
        if not self.group:
            return []
        asked, words = self.form.cleaned_data, describe(self.scope.round)
        level = int(asked["level"]) if asked["level"] else None

        def in_words(key: str, option: str | None, low: float | None, high: float | None) -> str:
            if key.startswith(ANSWER):
                label, value = words(key.removeprefix(ANSWER), option)
                about = Figure(label)
            else:
                about, value = figure(key), ""
            value = about.band(low, high) if option is None else value
            if str(about.label).endswith(("?", "？")):
                return f"{about.label} {value}"
            return gettext("%(label)s: %(value)s") % {"label": about.label, "value": value}

        return [
            rule
            | {"conditions": [in_words(*each) for each in rule["conditions"]], "level": self.levels[level]}
            for rule in self.group["rules"]
            if rule["level"] == level
            and rule["support"] >= asked["support"] / 100
            and rule["confidence"] >= asked["confidence"] / 100
            and rule["lift"] >= asked["lift"]
        ]

    @cached_property
    def page(self) -> Page[dict[str, Any]]:
        return Paginator(self.rules, 20).get_page(self.query.get("page"))

    @cached_property
    def charts(self) -> list[dict[str, Any]]:
        """PostgreSQL keeps no order among JSON keys, so the order is set here."""
        order = ("meal_price", "breakfast_entropy", "first_meal_hour", "mean_mark", "gpa", "place")
        return [self._chart(key, self.data["bands"][key]) for key in order if key in self.data["bands"]]

    def table(self) -> Table:
        if self.query.get("table") == "bands":
            rows = [
                (chart["title"], band["label"], band["students"], band["share"])
                for chart in self.charts
                for band in chart["bands"]
            ]
            return Table(BAND_COLUMNS, rows)
        return Table(RULE_COLUMNS, [[rule[column.key] for column in RULE_COLUMNS] for rule in self.rules])

    def _chart(self, key: str, found: list[dict[str, Any]]) -> dict[str, Any]:
        about = figure(key)
        bands = [band | {"label": about.band(*band["band"][2:])} for band in found]
        plot = {
            "labels": [band["label"] for band in bands],
            # Rounded as in the sentence, since the browser would round a half the other way.
            "series": [{"values": [round(band["share"] * 100) / 100 for band in found]}],
            "format": ".0%",
            "reference": self.data["share"],
        }
        return {"title": str(about.label), "bands": bands, "plot": plot, "sentence": _compare(key, bands)}


def _compare(key: str, bands: list[dict[str, Any]]) -> str:
    if len(bands) < 2:
        if key in ("mean_mark", "gpa", "place"):
            return gettext("Too few students have grades. The aid office can import them.")
        return gettext("Too few students have card data. The aid office can import a card export.")
    first, last = bands[0], bands[-1]
    if clearly_above(first, last) or clearly_above(last, first):
        sentence = gettext("On the list: %(first)s of the first band and %(last)s of the last.")
    else:
        sentence = gettext(
            "On the list: %(first)s of the first band and %(last)s of the last, which could be chance."
        )
    return sentence % {"first": f"{first['share']:.0%}", "last": f"{last['share']:.0%}"}
