from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.questionnaires.definition import SIZES, Condition, Form, Kind, Mark, Option, Question, Words
from apps.questionnaires.office.editing import Place, new_key, stamp
from apps.questionnaires.office.forms.wording import WordingForm
from apps.questionnaires.office.sensitive import concern_in_question

MAX_OPTIONS, MAX_STEPS = 100, 11
MARKS = {
    Kind.TEXT: (Mark.NATIONAL_ID, Mark.PHONE),
    Kind.NUMBER: (Mark.FAMILY_SIZE, Mark.FAMILY_PART, Mark.INCOME),
    Kind.MULTIPLE: (Mark.SPECIAL_GROUPS,),
}
SIZE_LABELS = {
    Kind.TEXT: _("Most characters"),
    Kind.MEMBERS: _("Most members"),
    Kind.ATTACHMENT: _("Most files"),
}
OPTION_PARTS = ("order", "zh", "en", "remove")


class QuestionForm(WordingForm):
    help_zh = forms.CharField(label=_("Help in Chinese"), max_length=1000, required=False)
    help_en = forms.CharField(label=_("Help in English"), max_length=1000, required=False)
    required = forms.BooleanField(label=_("Must be answered"), required=False)
    for_models = forms.ChoiceField(
        label=_("May models use it?"),
        required=False,
        help_text=_("This also holds for answers already given, from the next screening on."),
    )
    place = forms.ChoiceField(label=_("Place in the form"), required=False)
    depends_on = forms.ChoiceField(label=_("When to ask it"), required=False)
    shown_if = forms.MultipleChoiceField(required=False)

    def __init__(self, data: QueryDict | None, form: Form, question: Question, section: str = "") -> None:
        self.question, self.is_new = question, question.key not in form.questions
        self.sources = [each for each in form.questions.values() if each.options and each.key != question.key]
        condition = question.condition or Condition("", ())
        initial = {
            **vars(question),
            **vars(question.label),
            "seen": stamp(question),
            "help_zh": question.help.zh,
            "help_en": question.help.en,
            "for_models": "" if self.is_new else "yes" if question.for_models else "no",
            "depends_on": condition.question,
            "shown_if": [f"{condition.question}.{key}" for key in condition.options],
        }
        super().__init__(data, initial=initial)
        self._offer_choices(form, section)
        self.fields |= self._limit_fields() | self._option_fields()

    def option_rows(self) -> list[list[forms.BoundField]]:
        return [
            [self[f"option.{each.key}.{part}"] for part in OPTION_PARTS] for each in self.question.options
        ]

    def limits(self) -> list[forms.BoundField]:
        return [self[name] for name in ("minimum", "maximum", "whole", "mark") if name in self.fields]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if self.errors:
            return data
        question = self.changed_question()
        if question.kind == Kind.SCALE and not 2 <= len(question.steps) <= MAX_STEPS:
            self.add_error("maximum", gettext("A scale has 2 to 11 steps."))
        elif None not in (data.get("minimum"), data.get("maximum")) and data["minimum"] > data["maximum"]:
            self.add_error("maximum", gettext("This is below the lowest value."))
        labels = [option.label for option in question.options]
        if not all(labels) or len(set(labels)) < len(labels) or len(labels) > MAX_OPTIONS:
            self.add_error("new_options", gettext("Give up to 100 options, each with wording of its own."))
        if question.condition and not question.condition.options:
            self.add_error("depends_on", gettext("Tick the answers that lead to this question."))
        return data

    def changed_question(self) -> Question:
        data, source = self.cleaned_data, self.cleaned_data["depends_on"]
        ticked = (each.partition(".") for each in data["shown_if"])
        question = replace(
            self.question,
            label=self.wording,
            help=self.words("help_zh", "help_en"),
            required=data["required"],
            options=tuple(self._options()),
            minimum=data.get("minimum"),
            maximum=data.get("maximum"),
            whole=data.get("whole", False),
            condition=Condition(source, tuple(b for a, _dot, b in ticked if a == source)) if source else None,
            mark=Mark(data["mark"]) if data.get("mark") else None,
        )
        chosen = data["for_models"]
        return replace(question, for_models=chosen == "yes" if chosen else not concern_in_question(question))

    def chosen_place(self) -> Place | None:
        return Place(*self.cleaned_data["place"].split(".")) if self.cleaned_data["place"] else None

    def _offer_choices(self, form: Form, section: str) -> None:
        switches = [("yes", gettext("Yes")), ("no", gettext("No"))]
        places: list[tuple[str, Any]] = []
        for each in form.sections:
            others = [other for other in each.questions if other.key != self.question.key]
            within = [(f"{each.key}.", gettext("At the start"))]
            within += [
                (f"{each.key}.{one.key}", _about(gettext("After “%(question)s”"), one)) for one in others
            ]
            places.append((str(each.title), within))
            if self.is_new and section in (each.key, ""):
                self.initial["place"] = within[-1][0]
        if self.is_new:
            switches.insert(0, ("", gettext("Yes, unless it is sensitive or free text")))
        else:
            places.insert(0, ("", gettext("Where it is now")))
        self.fields["place"].required = self.is_new
        sources = [(each.key, _about(gettext("Depending on “%(question)s”"), each)) for each in self.sources]
        answers = [(f"{each.key}.{option.key}", "") for each in self.sources for option in each.options]
        offers = {
            "for_models": switches,
            "place": places,
            "depends_on": [("", gettext("Always")), *sources],
            "shown_if": answers,
        }
        for name, choices in offers.items():
            setattr(self.fields[name], "choices", choices)  # noqa: B010 (typed as any field)

    def _limit_fields(self) -> dict[str, forms.Field]:
        kind = self.question.kind
        fields: dict[str, forms.Field] = {}
        if kind in SIZES:
            label, (_usual, most) = SIZE_LABELS[kind], SIZES[kind]
            fields["maximum"] = forms.IntegerField(label=label, required=False, min_value=1, max_value=most)
        for name, label in (("minimum", _("Lowest value")), ("maximum", _("Highest value"))):
            if kind == Kind.NUMBER:
                fields[name] = forms.FloatField(label=label, required=False)
            elif kind == Kind.SCALE:
                fields[name] = forms.IntegerField(label=label, min_value=-100, max_value=100)
                self.initial[name] = self.question.steps[0 if name == "minimum" else -1]
        if kind == Kind.NUMBER:
            fields["whole"] = forms.BooleanField(label=_("Whole numbers only"), required=False)
        if kind in MARKS:
            fields["mark"] = forms.ChoiceField(
                label=_("Check and count it as"),
                choices=[("", _("Nothing special")), *((mark.value, mark.label) for mark in MARKS[kind])],
                required=False,
            )
        return fields

    def _option_fields(self) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {}
        for order, option in enumerate(self.question.options, start=1):
            parts = (
                forms.FloatField(label=_("Order"), initial=order),
                forms.CharField(label=_("In Chinese"), initial=option.label.zh, max_length=1000),
                forms.CharField(label=_("In English"), initial=option.label.en, max_length=1000),
                forms.BooleanField(label=_("Remove")),
            )
            for part, field in zip(OPTION_PARTS, parts, strict=True):
                field.required, field.widget.attrs["aria-label"] = False, field.label
                fields[f"option.{option.key}.{part}"] = field
        if self.question.kind in (Kind.CHOICE, Kind.MULTIPLE):
            fields["new_options"] = forms.CharField(
                label=_("Add options"),
                help_text=_("One on each line. For both languages, write 农村 | Rural."),
                widget=forms.Textarea({"rows": 3}),
                max_length=20_000,
                required=not self.question.options,
            )
        return fields

    def _options(self) -> Iterator[Option]:
        data = self.cleaned_data
        for option in sorted(self.question.options, key=lambda each: data[f"option.{each.key}.order"] or 0):
            name = f"option.{option.key}"
            if not data[f"{name}.remove"]:
                yield Option(option.key, self.words(f"{name}.zh", f"{name}.en"))
        for line in filter(str.strip, data.get("new_options", "").splitlines()):
            first, bar, second = map(str.strip, line.replace("｜", "|").partition("|"))
            yield Option(new_key(), Words(first, second) if bar else Words.of(first))


def _about(sentence: str, question: Question) -> str:
    return sentence % {"question": Truncator(str(question.label)).chars(60)}
