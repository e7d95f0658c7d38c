from typing import Any

from django import forms
from django.db.models import Case, Q, When
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Role, User
from apps.campus.models import College, SchoolClass

NAME_HELP = _("Spell it as your roster does: imports find it by this name.")


class CollegeForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = College
        fields = ["name"]
        help_texts = {"name": NAME_HELP}
        error_messages = {"name": {"unique": _("There is already a college with this name.")}}


class CounsellorsField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, obj: User) -> str:
        return f"{obj.name} ({obj.username})" if obj.name else obj.username


class ClassForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = SchoolClass
        fields = ["name", "college"]
        help_texts = {"name": NAME_HELP}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        held = list(self.instance.counsellors.values_list("pk", flat=True)) if self.instance.pk else []
        # Its students, in every round, would be left in the old college.
        self.fields["college"].disabled = bool(self.instance.pk)
        counsellors = User.objects.filter(Q(role=Role.COUNSELLOR, is_active=True) | Q(pk__in=held))
        if counsellors.exists():
            self.fields["counsellors"] = CounsellorsField(
                counsellors.order_by(Case(When(pk__in=held, then=0), default=1), "username"),
                label=_("Counsellors"),
                initial=held,
                required=False,
            )
