from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.tables.importer import Importer
from apps.tables.models import Import
from apps.tables.report import COLUMN
from apps.tables.services import ROUND_NAME_LENGTH

MOST_RADIO_BUTTONS = 6


class UploadForm(forms.Form):
    round_name = forms.CharField(
        label=_("Round"),
        max_length=ROUND_NAME_LENGTH,
        help_text=_("Such as 2024-2025. A new name makes a new round."),
        widget=forms.TextInput({"list": "rounds", "autocomplete": "off"}),
    )
    file = forms.FileField(label=_("File"))

    def __init__(self, importer: Importer[Any], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not importer.needs_round:
            del self.fields["round_name"]


class AnswersForm(forms.Form):
    """A draft's questions and columns, showing the answers on which its preview rests."""

    def __init__(self, upload: Import, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        report = upload.report
        self._keys: dict[str, str] = {}
        for at, question in enumerate(report.questions):
            is_short = len(question.choices) <= MOST_RADIO_BUTTONS
            choices = question.choices if is_short else [("", ""), *question.choices]
            widget = forms.RadioSelect if is_short else forms.Select
            self._add(f"question-{at}", question.key, question.text, choices, question.answer, widget)
        self.questions = list(self)
        headings = [("", _("Not in this file")), *((heading, heading) for heading in report.headings)]
        for field in upload.importer.fields_for(upload.round_name) if report.headings else ():
            key = COLUMN + field.key
            if key not in self._keys.values():
                self._add(f"column-{field.key}", key, field.label, headings, report.columns.get(field.key))
        self.columns = list(self)[len(self.questions) :]

    def changes(self) -> dict[str, str]:
        return {self._keys[name]: self.cleaned_data[name] for name in self.changed_data if name in self.data}

    def _add(self, name: str, key: str, label: Any, choices: Any, initial: Any, widget: Any = None) -> None:
        self._keys[name] = key
        self.fields[name] = forms.ChoiceField(
            label=str(label), choices=choices, initial=initial, widget=widget, required=False
        )
