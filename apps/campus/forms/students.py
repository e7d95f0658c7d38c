from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from apps.accounts.forms import EmailForm
from apps.campus.models import SchoolClass, Student
from apps.tables.cleaning import Unreadable, identifier, tidy


class StudentForm(forms.ModelForm):  # type: ignore[type-arg]
    entry_year = forms.IntegerField(label=_("Year of entry"), min_value=1950, max_value=2100, required=False)

    class Meta:
        model = Student
        fields = ["number", "name", "sex", "college", "school_class", "major", "entry_year", "status"]
        error_messages = {"number": {"unique": _("There is already a student with this number.")}}
        widgets = {
            # Only the chosen college's classes are offered, and the same page supplies them.
            "college": forms.Select(
                {
                    "hx-get": ".",
                    "hx-select": "#id_school_class",
                    "hx-target": "#id_school_class",
                    "hx-swap": "outerHTML",
                }
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Cards, grades and lists all find the student by this number.
        self.fields["number"].disabled = bool(self.instance.pk)
        if self.instance.user:
            self.fields.update(EmailForm().fields)
            self.initial["email"] = self.instance.user.email
        try:
            college = self.fields["college"].clean(self["college"].value())
        except ValidationError:
            college = None
        offered = Q(college=college)
        if college == self.instance.college:
            offered |= Q(pk=self.instance.school_class_id)
        classes = cast("forms.ModelChoiceField[SchoolClass]", self.fields["school_class"])
        classes.queryset = SchoolClass.objects.filter(offered)
        classes.error_messages["invalid_choice"] = _("Choose a class of this college.")

    def clean_number(self) -> str:
        """As an import would read it, so that the student's rows find them."""
        if self.instance.pk:
            return str(self.instance.number)
        try:
            return identifier(tidy(self.cleaned_data["number"]))
        except Unreadable as why:
            raise ValidationError(str(why)) from None
