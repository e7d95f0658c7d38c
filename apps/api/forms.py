from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.api import tokens
from apps.api.models import Scope

LONGEST_LIFE = 400  # Days: a year, with time to replace it.


class TokenForm(forms.Form):
    name = forms.CharField(label=_("Which program will use it"), max_length=60)
    scope = forms.ChoiceField(label=_("What it may do"), initial=Scope.READ, widget=forms.RadioSelect)
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=LONGEST_LIFE, initial=90
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["scope"].choices = [(each, each.label) for each in tokens.scopes_for(user)]  # type: ignore[attr-defined]
