from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.campus.models import Student
from apps.privacy.models import Ground, LegalBasis, Retention
from apps.privacy.services import PERIODS
from apps.tables.models import Import


class BasisForm(forms.ModelForm):  # type: ignore[type-arg]
    ground = forms.ChoiceField(label=_("Legal basis"), choices=Ground, widget=forms.RadioSelect)

    class Meta:
        model = LegalBasis
        fields = ["ground", "statement", "contact"]
        widgets = {"statement": forms.Textarea({"rows": 6})}


class RetentionForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Retention
        fields = PERIODS


class ErasureForm(forms.Form):
    number = forms.CharField(
        label=_("Type the student's number to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, student: Student, uploads: list[Import], data: Any) -> None:
        super().__init__(data)
        self.student = student
        for upload in uploads:
            self.fields[f"discard_{upload.pk}"] = forms.BooleanField(
                label=gettext("Discard %(file)s, which is waiting to be imported and may name them")
                % {"file": upload.file_name},
            )

    def clean_number(self) -> str:
        if self.cleaned_data["number"] != self.student.number:
            raise forms.ValidationError(gettext("This is not the number of the student shown."))
        return self.student.number


def _day() -> forms.DateField:
    limits = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    return forms.DateField(required=False, validators=limits)


class AuditSearchForm(forms.Form):
    student = forms.CharField(required=False, max_length=100)
    q = forms.CharField(required=False, max_length=100)
    action = forms.CharField(required=False, max_length=100)
    first = _day()
    last = _day()
