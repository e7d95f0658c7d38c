from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.screening.labels import group_name
from apps.screening.models import Options

RULINGS = {"": _("Tell from the list"), "yes": _("Assessed"), "no": _("Not assessed")}


class OptionsForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Options
        fields = ["overlooked_percent", "other_flags_percent", "second_look_from_cards", "sample_size"]
        help_texts = {
            "second_look_from_cards": _("Spending is weak evidence against anyone's need."),
            "sample_size": _(
                "Counsellors look into them as they do the overlooked, and the report shows whether flags "
                "find more than chance does. 0 draws nobody."
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        years = self.instance.round.enrolments.current().values_list("entry_year", flat=True).distinct()
        self.groups = sorted("" if year is None else str(year) for year in years)
        for key in self.groups:
            ruling = self.instance.assessed.get(key)
            self.fields[f"assessed_{key}"] = forms.ChoiceField(
                label=gettext("Did the committee assess this group? %(group)s") % {"group": group_name(key)},
                choices=RULINGS.items(),
                required=False,
                initial={True: "yes", False: "no", None: ""}[ruling],
            )

    def options(self) -> Options:
        rulings = {key: self.cleaned_data[f"assessed_{key}"] for key in self.groups}
        options: Options = self.save(commit=False)
        options.assessed = {key: ruling == "yes" for key, ruling in rulings.items() if ruling}
        return options


class QuotaForm(forms.Form):
    """A field for each pool."""

    answers = forms.IntegerField(required=False, min_value=1)
    cards = forms.IntegerField(required=False, min_value=1)
