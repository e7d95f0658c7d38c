from datetime import date, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Level
from apps.outcomes.appeals import LONGEST
from apps.outcomes.models import Appeal, Circle, Detail, Verdict
from apps.review.models import Ground

WORKING_DAYS = 3


def usual_last_day() -> date:
    """Three whole weekdays from today. Public holidays are for the office to allow for."""
    days = (timezone.localdate() + timedelta(days=ahead) for ahead in range(1, 8))
    return [day for day in days if day.weekday() < 5][WORKING_DAYS - 1]


class ReleaseForm(forms.Form):
    answer_days = forms.IntegerField(label=_("Days for answering an appeal"), min_value=1, max_value=60)


class NoticeForm(forms.Form):
    circle = forms.ChoiceField(
        label=_("Who may see a name"), choices=Circle, initial=Circle.CLASS, widget=forms.RadioSelect
    )
    details = forms.MultipleChoiceField(
        label=_("Shown beside the name"),
        choices=Detail,
        initial=[Detail.CLASS],
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    last_day = forms.DateField(
        label=_("Last day of the notice"),
        initial=usual_last_day,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        help_text=_("It comes down by itself at the end of this day."),
    )


class RequestForm(forms.Form):
    # The service checks the length, after a browser's two-character line breaks have become one.
    text = forms.CharField(
        label=_("In your own words"), widget=forms.Textarea({"rows": 7, "maxlength": LONGEST})
    )


class AnswerForm(forms.Form):
    verdict = forms.ChoiceField(label=_("Finding"), choices=Verdict, widget=forms.RadioSelect)
    level = forms.ChoiceField(label=_("New level"), required=False)
    ground = forms.ChoiceField(
        label=_("Ground, if the level is lowered"), choices=[("", "–"), *Ground.choices], required=False
    )
    text = forms.CharField(label=_("Reply"), widget=forms.Textarea({"rows": 5, "maxlength": LONGEST}))

    def __init__(self, data: Any, appeal: Appeal) -> None:
        super().__init__(data)
        self.levels = {str(level.rank): level for level in appeal.enrolment.round.levels.all()}
        choices = [("", "–"), ("0", gettext("Not recognised")), *self.levels.items()]
        self.fields["level"].choices = choices  # type: ignore[attr-defined]
        self.fields["text"].help_text = (
            gettext("For the record. The objector is told only that it has been looked into.")
            if appeal.is_objection
            else gettext("The student reads this.")
        )

    @property
    def chosen_level(self) -> Level | None:
        return self.levels.get(self.cleaned_data["level"])

    def clean(self) -> None:
        verdict, level = self.cleaned_data.get("verdict"), self.cleaned_data.get("level")
        if verdict and (verdict == Verdict.CHANGED) != bool(level):
            self.add_error("level", gettext("Choose a new level if, and only if, the level is changed."))
