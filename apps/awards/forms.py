from dataclasses import fields
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.awards.models import Programme, Tier, Unit
from apps.awards.money import YuanField, yuan
from apps.awards.proposal import Shares, college_names
from apps.awards.subsidy.services import Rule
from apps.campus.models import Enrolment

MOST_PLACES = 1_000_000
TIER_ROWS = 4


def amount_field(programme: Programme, **options: Any) -> forms.Field:
    if programme.has_budget:
        return YuanField(min_value=0, **{"label": _("Budget (yuan)"), **options})
    return forms.IntegerField(min_value=0, max_value=MOST_PLACES, **{"label": _("Places"), **options})


class ProgrammeForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("thing", "Name"), max_length=100)
    places = forms.IntegerField(label=_("Places"), min_value=1, max_value=MOST_PLACES, required=False)
    budget = YuanField(label=_("Or a budget (yuan)"), required=False)
    by_points = forms.BooleanField(
        label=_("Order each level by the points sheet"),
        help_text=_("Otherwise people choose within the level that the line falls in."),
        required=False,
    )

    def __init__(self, data: Any, programme: Programme) -> None:
        super().__init__(data, initial={"name": programme.name, "by_points": programme.by_points})
        self.programme = programme
        self.held = list(programme.tiers.all()) if programme.pk else []
        if programme.pk:
            del self.fields["places"], self.fields["budget"]
        self.held += [Tier() for _row in range(max(TIER_ROWS - len(self.held), 1))]
        for at, tier in enumerate(self.held):
            self.fields[f"tier{at}"] = forms.CharField(
                label=_("Tier"), max_length=50, required=False, initial=tier.name
            )
            self.fields[f"fen{at}"] = YuanField(label=_("Amount (yuan)"), required=False, initial=tier.fen)
            self.fields[f"level{at}"] = forms.ModelChoiceField(
                programme.round.levels.all(),
                label=_("From level"),
                empty_label=_("By hand only"),
                required=False,
                initial=tier.level_id,
            )

    def tier_rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"{part}{at}"] for part in ("tier", "fen", "level")] for at in range(len(self.held))]

    def clean(self) -> None:
        if self.errors:
            return
        data, self.tiers = self.cleaned_data, []
        if not self.programme.pk and bool(data["places"]) == bool(data["budget"]):
            self.add_error("places", gettext("Give either places or a budget."))
        for at, tier in enumerate(self.held):
            tier.name, tier.fen, tier.level = data[f"tier{at}"], data[f"fen{at}"], data[f"level{at}"]
            if tier.name and tier.fen:
                self.tiers.append(tier)
            elif tier.name or tier.fen:
                self.add_error(
                    f"fen{at}" if tier.name else f"tier{at}", gettext("A tier needs a name and an amount.")
                )

    def new_programme(self) -> Programme:
        data = self.cleaned_data
        unit, total = (Unit.FEN, data["budget"]) if data["budget"] else (Unit.PLACES, data["places"])
        return Programme(
            round=self.programme.round, name=data["name"], unit=unit, total=total, by_points=data["by_points"]
        )


class TrialForm(forms.Form):
    def __init__(self, data: Any, programme: Programme) -> None:
        super().__init__(data)
        self.used = sum(programme.quotas.values_list("used", flat=True))
        self.fields["total"] = amount_field(programme, initial=programme.total)

    def clean_total(self) -> int:
        total: int = self.cleaned_data["total"]
        if total < self.used:
            raise forms.ValidationError(gettext("More than this has already been awarded."))
        return total


class SplitForm(forms.Form):
    def __init__(self, data: Any, programme: Programme, total: int, shares: Shares) -> None:
        super().__init__(data)
        self.fields["total"] = amount_field(programme, initial=total)
        self.names = {college: f"share{college or 0}" for college in college_names()}
        for college, label in college_names().items():
            self.fields[self.names[college]] = amount_field(
                programme, label=label, initial=shares.get(college, 0)
            )

    def shares(self) -> Shares:
        return {college: self.cleaned_data[name] for college, name in self.names.items()}


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=500)


class ByHandForm(ReasonForm):
    student = forms.CharField(label=_("Student number"), max_length=64)

    def __init__(self, data: Any, programme: Programme) -> None:
        super().__init__(data)
        self.enrolled = programme.round.enrolments.current()
        tiers = [(tier.pk, f"{tier} · {yuan(tier.fen)}") for tier in programme.tiers.all()]
        self.fields["tier"] = forms.TypedChoiceField(label=_("Tier"), choices=tiers, coerce=int)
        self.order_fields(["student", "tier"])

    def clean_student(self) -> Enrolment:
        if found := self.enrolled.filter(student__number=self.cleaned_data["student"]).first():
            return found
        raise forms.ValidationError(gettext("No enrolled student in this round has this number."))


class MonthForm(forms.Form):
    month = forms.TypedChoiceField(label=_("Month"), coerce=date.fromisoformat)
    budget_fen = YuanField(label=_("Budget (yuan)"))
    fen = YuanField(
        label=_("For each student (yuan)"),
        initial=Rule.fen,
        help_text=_("Best an amount that students seldom top up by."),
    )
    meals = forms.IntegerField(
        label=_("Canteen meals in 30 days, at least"),
        min_value=10,
        max_value=90,
        initial=Rule.meals,
        help_text=_("Scaled to the month's days of term."),
    )
    cheapest_percent = forms.IntegerField(
        label=_("Among the cheapest (per cent)"),
        min_value=1,
        max_value=50,
        initial=Rule.cheapest_percent,
        help_text=_("Of students who ate about as many meals."),
    )
    sexes_apart = forms.BooleanField(label=_("Compare men and women apart"), required=False)
    accept_gaps = forms.BooleanField(
        label=_("Where the card data has gaps, the canteens were closed"), required=False
    )

    def __init__(self, data: Any, months: list[date], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields["month"].choices = [(day.isoformat(), f"{day:%Y-%m}") for day in months]  # type: ignore[attr-defined]

    def rule(self) -> Rule:
        return Rule(**{each.name: self.cleaned_data[each.name] for each in fields(Rule)})
