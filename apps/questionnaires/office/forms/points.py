from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.questionnaires.definition import Kind, Question
from apps.questionnaires.office.inputs import in_words
from apps.questionnaires.office.points import Rule


class LineForm(forms.Form):
    at_least = forms.FloatField(label=_("At least"), required=False)
    below = forms.FloatField(label=_("Below"), required=False)
    points = forms.FloatField(label=_("Points"), required=False, min_value=-1000, max_value=1000)
    remove = forms.BooleanField(label=_("Remove"), required=False)

    def __init__(self, data: QueryDict | None, prefix: str, rule: Rule | None) -> None:
        given = vars(rule).items() if rule else ()
        initial = {
            name: int(each) if isinstance(each, float) and not each % 1 else each for name, each in given
        }
        super().__init__(data, prefix=prefix, initial=initial)
        self.rule = rule
        for field in self.fields.values():
            field.widget.attrs["aria-label"] = field.label

    def answer(self) -> tuple[str, str] | None:
        return (
            (self.rule.key, self.rule.option) if self.rule and not self.cleaned_data.get("remove") else None
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors or not (answer := self.answer()):
            return data
        bounds = [data[name] for name in ("at_least", "below") if data[name] is not None]
        if data["points"] is None:
            self.add_error("points", gettext("Say how many points this gives."))
        if answer[1] and bounds:
            self.add_error("at_least", gettext("A band is for a number, not for an option."))
        elif not (answer[1] or bounds) or (len(bounds) == 2 and bounds[0] >= bounds[1]):
            self.add_error("at_least", gettext("Give the band a start, an end, or a start below its end."))
        return data

    def changed_rule(self) -> Rule | None:
        data, answer = self.cleaned_data, self.answer()
        return Rule(answer[0], data["points"], answer[1], data["at_least"], data["below"]) if answer else None


class NewLineForm(LineForm):
    def __init__(self, data: QueryDict | None, questions: Mapping[str, Question]) -> None:
        super().__init__(data, "new", None)
        self.fields["about"] = forms.ChoiceField(
            choices=[("", _("Add a line for…")), *_answers(list(questions.values()))],
            required=False,
            widget=forms.Select({"aria-label": _("Add a line for…")}),
        )

    def answer(self) -> tuple[str, str] | None:
        key, _bar, option = self.cleaned_data.get("about", "").partition("|")
        return (key, option) if key else None

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("points") is not None and not self.answer():
            self.add_error("about", gettext("Choose the answer that earns these points."))
        return super().clean()


def _answers(questions: Sequence[Question]) -> Iterator[tuple[str, str]]:
    for question in questions:
        if question.kind in (Kind.NUMBER, Kind.SCALE):
            yield question.key, str(question.label)
        for option in question.options:
            yield f"{question.key}|{option.key}", f"{question.label} · {in_words(question, option.key)}"
