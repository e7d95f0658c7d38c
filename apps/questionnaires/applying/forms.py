from django import forms
from django.utils.translation import gettext_lazy as _


class ConsentForm(forms.Form):
    """Two consents, given apart, and neither ticked beforehand."""

    agree = forms.BooleanField(label=_("I agree to my answers being used to assess my application."))
    cards = forms.ChoiceField(
        label=_("May the office analyse your card use?"),
        choices=[("allow", _("Allow card analysis")), ("decline", _("Do not analyse my card"))],
        widget=forms.RadioSelect,
    )
    carry_over = forms.BooleanField(
        label=_("Start from my earlier answers"),
        help_text=_("You can change each of them. Files are not copied."),
        required=False,
        initial=True,
    )


class SeenForm(forms.Form):
    """The revision of the application that was on the page."""

    revision = forms.IntegerField(required=False)

    @property
    def seen(self) -> int | None:
        return self.cleaned_data["revision"] if self.is_valid() else None
