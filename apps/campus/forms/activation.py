from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordMixin
from django.utils.translation import gettext_lazy as _

from apps.accounts.forms import PASSWORD_HELP
from apps.accounts.listing import LARGEST_ID
from apps.accounts.models import User


class ActivationForm(SetPasswordMixin, forms.Form):  # type: ignore[type-arg]
    number = forms.CharField(
        label=_("Student number"), max_length=64, widget=forms.TextInput({"autocomplete": "username"})
    )
    code = forms.CharField(
        label=_("Activation code"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none"}),
    )
    password1, password2 = SetPasswordMixin.create_password_fields(_("New password"))
    password1.help_text = PASSWORD_HELP

    def clean(self) -> dict[str, Any]:
        self.validate_passwords()
        self.validate_password_for_user(User(username=self.cleaned_data.get("number", "")))
        return self.cleaned_data


class GroupForm(forms.Form):
    """A class, or those of a college who have no class. An empty field means none."""

    college = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    school_class = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
