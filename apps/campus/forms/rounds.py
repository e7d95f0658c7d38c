from dataclasses import asdict
from itertools import pairwise
from typing import Any

from django import forms
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.accounts.refusal import Refusal
from apps.campus import rounds
from apps.campus.models import Round
from hardship.vocabulary import MealHours

LEVELS = {
    "level_1": _("Level 1, the least hardship"),
    "level_2": _("Level 2"),
    "level_3": _("Level 3 (optional)"),
    "level_4": _("Level 4 (optional)"),
}
HOURS = {
    "breakfast_from": _("Breakfast starts"),
    "breakfast_to": _("Breakfast ends"),
    "lunch_from": _("Lunch starts"),
    "lunch_to": _("Lunch ends"),
    "dinner_from": _("Dinner starts"),
    "dinner_to": _("Dinner ends"),
}
CARD_DATES = ("cards_from", "cards_to")
ROUND_DATES = ("starts_on", "ends_on")


class NewRoundForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("thing", "Name"),
        max_length=rounds.NAME_LENGTH,
        help_text=_("It starts with today's roster, and the latest round's settings."),
    )


class RoundForm(forms.ModelForm):  # type: ignore[type-arg]
    year = forms.IntegerField(
        label=_("Year in which it starts"),
        min_value=1900,
        max_value=2100,
        help_text=_("Puts rounds in order."),
    )

    class Meta:
        model = Round
        fields = ["name", "year", *ROUND_DATES, *CARD_DATES]
        widgets = dict.fromkeys(
            (*ROUND_DATES, *CARD_DATES), forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        )
        error_messages = {"name": {"unique": _("There is already a round with this name.")}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in LEVELS.items():
            self.fields[name] = forms.CharField(label=label, max_length=30, required=False)
        clock = [(hour, f"{hour:02}:00") for hour in range(25)]
        for name, label in HOURS.items():
            self.fields[name] = forms.TypedChoiceField(label=label, choices=clock, coerce=int)
        for name in CARD_DATES:
            self.fields[name].show_hidden_initial = True
        hours = [hour for meal in asdict(self.instance.hours).values() for hour in meal]
        self.initial.update(zip(HOURS, hours, strict=True))
        self.initial.update(zip(LEVELS, self.instance.levels.values_list("name", flat=True), strict=False))

    def level_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in LEVELS]

    def hour_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in HOURS]

    @property
    def level_names(self) -> list[str]:
        names = [self.cleaned_data[name] for name in LEVELS]
        while names and not names[-1]:
            names.pop()
        return names

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        first, last = (self.cleaned_data[name] for name in ROUND_DATES)
        if first and last and last < first:
            self.add_error("ends_on", gettext("The last day cannot come before the first."))
        self._clean_card_dates()
        self._clean_meal_hours()
        try:
            rounds.check_level_names(self.level_names)
        except Refusal as refusal:
            self.add_error(None, str(refusal))

    def _clean_card_dates(self) -> None:
        if not set(CARD_DATES) & set(self.changed_data):
            # A run may have set them since the form was drawn.
            self.cleaned_data.update({name: getattr(self.instance, name) for name in CARD_DATES})
        first, last = (self.cleaned_data[name] for name in CARD_DATES)
        if bool(first) != bool(last):
            self.add_error("cards_to" if first else "cards_from", gettext("Give both days, or neither."))
        elif first and last < first:
            self.add_error("cards_to", gettext("The last day cannot come before the first."))

    def _clean_meal_hours(self) -> None:
        usual = asdict(MealHours())
        chosen = {
            meal: (self.cleaned_data[f"{meal}_from"], self.cleaned_data[f"{meal}_to"]) for meal in usual
        }
        for meal, (start, end) in chosen.items():
            if end <= start:
                self.add_error(f"{meal}_to", gettext("A meal must end after it starts."))
        for earlier, later in pairwise(chosen):
            if chosen[later][0] < chosen[earlier][1]:
                self.add_error(f"{later}_from", gettext("A meal cannot start before the previous one ends."))
        self.instance.meal_hours = {meal: list(span) for meal, span in chosen.items() if span != usual[meal]}
