from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.questionnaires.definition import Words


class WordingForm(forms.Form):
    """A title or question in both languages, with the stamp of what its editor saw."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    zh = forms.CharField(label=_("In Chinese"), max_length=1000, required=False)
    en = forms.CharField(label=_("In English"), max_length=1000, required=False)

    def clean(self) -> dict[str, Any]:
        if not (self.wording or self.has_error("zh") or self.has_error("en")):
            self.add_error("zh", gettext("Write it in at least one language."))
        return self.cleaned_data

    @property
    def wording(self) -> Words:
        return self.words("zh", "en")

    def words(self, zh: str, en: str) -> Words:
        return Words(self.cleaned_data.get(zh, ""), self.cleaned_data.get(en, ""))
