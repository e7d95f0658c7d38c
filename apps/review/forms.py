from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.review import services
from apps.review.cases import Case
from apps.review.models import Decision, Outcome
from apps.review.queue import VIEWS

LARGEST_ID = 2**63 - 1
CLOSING_KEYS = {Outcome.INVITE: "i", Outcome.NO_NEED: "n", Outcome.DECLINED: "d", Outcome.LATER: "l"}


class FilterForm(forms.Form):
    """The part of a page's address that says which cases it is about. A bad value narrows nothing."""

    show = forms.ChoiceField(choices=VIEWS.items(), required=False)
    college = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    school_class = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class DecisionForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 3, "data-key": "r"}),
        help_text=_("What you learnt, and from whom. Kept in the case's history."),
    )
    version = forms.IntegerField()
    rank = forms.IntegerField()

    def __init__(self, case: Case, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.case = case
        self.levels = {str(level.rank): level for level in case.enrolment.round.levels.all()}
        levels = {"0": gettext("Not recognised"), **self.levels}
        # Each option is a value, its label and its key on the keyboard.
        self.groups = [
            (gettext("Decide the level"), [(rank, str(name), rank) for rank, name in levels.items()])
        ]
        if case.flags:
            closures = [(outcome.value, str(outcome.label), key) for outcome, key in CLOSING_KEYS.items()]
            self.groups.insert(0, (gettext("Close the flag, changing no level"), closures))
        choices = [(value, label) for _legend, options in self.groups for value, label, _key in options]
        self.fields["choice"] = forms.ChoiceField(
            choices=choices, error_messages={"required": _("Choose what to do.")}
        )

    def save(self, actor: User) -> Decision:
        choice = self.cleaned_data["choice"]
        return services.decide(
            actor,
            self.case.enrolment,
            services.Seen(self.cleaned_data["version"], self.cleaned_data["rank"]),
            Outcome.LEVEL if choice.isdigit() else Outcome(choice),
            self.cleaned_data["reason"],
            self.levels.get(choice),
        )
