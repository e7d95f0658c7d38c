from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.accounts.listing import LARGEST_ID
from apps.accounts.models import User
from apps.campus.models import Level, Round
from apps.review import services
from apps.review.batch import Choice
from apps.review.cases import Case
from apps.review.models import ROLES, Decision, Ground, Outcome, Stage
from apps.review.offer import ACTIONS
from apps.review.queue import VIEWS
from apps.review.stages import default_stages

REASON_LENGTH = 2000


class FilterForm(forms.Form):
    """The part of a page's address that says which cases it is about. A bad value narrows nothing."""

    show = forms.ChoiceField(choices=VIEWS.items(), required=False)
    college = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    school_class = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class DecisionForm(forms.Form):
    """One decision, alone on the case page or as a row of the table. The service judges if it is allowed."""

    choice = forms.ChoiceField(error_messages={"required": _("Choose what to do.")})
    ground = forms.ChoiceField(
        label=_("Ground for lowering"),
        choices=[("", "–"), *Ground.choices],
        required=False,
        widget=forms.Select(attrs={"data-key": "g"}),
        help_text=_("Needed only to lower a level. Card spending is never a ground."),
    )
    reason = forms.CharField(
        label=_("Reason"),
        required=False,
        max_length=REASON_LENGTH,
        widget=forms.Textarea(attrs={"rows": 3, "data-key": "r"}),
        help_text=_("What you learnt, and from whom. Kept in the case's history."),
    )
    version = forms.IntegerField()
    rank = forms.IntegerField()
    stage = forms.IntegerField(required=False)

    def __init__(self, levels: list[Level], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.levels = {"0": None, **{str(level.rank): level for level in levels}}
        self.fields["choice"].choices = [(each, each) for each in (*self.levels, *ACTIONS)]  # type: ignore[attr-defined]

    @property
    def first_error(self) -> str:
        return next((str(errors[0]) for errors in self.errors.values()), "")

    def chosen(self, enrolment_id: int, shared_comment: str = "") -> Choice:
        data = self.cleaned_data
        outcome = Outcome.LEVEL if data["choice"] in self.levels else Outcome(data["choice"])
        # Lowering a level, like everything that is not a level, needs words of its own.
        shared = shared_comment if outcome == Outcome.LEVEL and not data["ground"] else ""
        seen = services.Seen(data["version"], data["rank"], data["stage"])
        level = self.levels.get(data["choice"])
        return Choice(enrolment_id, seen, outcome, data["reason"] or shared, level, data["ground"])

    def save(self, actor: User, case: Case) -> Decision:
        choice = self.chosen(case.enrolment.pk)
        return services.decide(
            actor, case.enrolment, choice.seen, choice.outcome, choice.reason, choice.level, choice.ground
        )


class CommentForm(forms.Form):
    comment = forms.CharField(required=False, max_length=REASON_LENGTH)


class ConfirmForm(CommentForm):
    # One field for all of them, as "enrolment:version:rank:stage" with spaces between.
    cases = forms.RegexField(r"^(\d{1,18}:\d{1,9}:\d:\d( |$)){1,2000}$")

    def seen(self) -> dict[int, services.Seen]:
        rows = (map(int, each.split(":")) for each in self.cleaned_data["cases"].split())
        return {pk: services.Seen(*rest) for pk, *rest in rows}


class StagesForm(forms.Form):
    hide_suggestions = forms.BooleanField(
        label=_("Hide suggestions until a reviewer has given their own level"), required=False
    )

    def __init__(self, round: Round, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.round, saved = round, {stage.number: stage for stage in round.stages.all()}
        self.initial["hide_suggestions"] = round.hide_suggestions
        for usual in default_stages(round):
            number, stage = usual.number, saved.get(usual.number, usual)
            self.fields[f"use_{number}"] = forms.BooleanField(
                label=usual.role.label, required=False, initial=number in saved or not saved
            )
            self.fields[f"name_{number}"] = forms.CharField(
                label=_("Name of the stage"),
                max_length=30,
                required=False,
                initial=stage.name,
                widget=forms.TextInput({"placeholder": str(usual)}),
            )
            self.fields[f"deadline_{number}"] = forms.DateField(
                label=_("Deadline"),
                required=False,
                initial=stage.deadline,
                widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            )

    def rows(self) -> list[tuple[forms.BoundField, ...]]:
        return [
            tuple(self[f"{part}_{stage.number}"] for part in ("use", "name", "deadline"))
            for stage in default_stages(self.round)
        ]

    def stages(self) -> list[Stage]:
        data = self.cleaned_data
        return [
            Stage(
                round=self.round,
                number=number,
                name=data[f"name_{number}"],
                deadline=data[f"deadline_{number}"],
            )
            for number in ROLES
            if data[f"use_{number}"]
        ]
