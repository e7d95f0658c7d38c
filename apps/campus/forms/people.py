from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.accounts.forms import EMAIL_HELP
from apps.accounts.models import STAFF, Role, User
from apps.campus.models import College, SchoolClass


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    role = forms.ChoiceField(
        label=_("Role"),
        choices=[(role.value, role.label) for role in reversed(STAFF)],
        initial=Role.COUNSELLOR,
        widget=forms.RadioSelect,
        help_text=_(
            "Counsellors see their classes, college staff their colleges, and office admins everyone."
        ),
    )
    colleges = forms.ModelMultipleChoiceField(
        College.objects.all(),
        label=_("Whole colleges"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("They see every student of these. Give a counsellor a college if it has no classes."),
    )

    field_order = ["username", "name", "email", "role", "colleges", "is_active"]

    class Meta:
        model = User
        fields = ["username", "name", "email", "role", "is_active"]
        help_texts = {
            "email": EMAIL_HELP,
            "is_active": _("Untick this when they leave. Their decisions keep their name."),
        }
        error_messages = {"username": {"unique": _("Someone already has this username.")}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["colleges"] = self.instance.colleges.all()
        else:
            del self.fields["is_active"]
        if not College.objects.exists():
            del self.fields["colleges"]


class ClassesForm(forms.Form):
    give = forms.ModelMultipleChoiceField(SchoolClass.objects.all(), required=False)
    take = forms.ModelMultipleChoiceField(SchoolClass.objects.all(), required=False)
