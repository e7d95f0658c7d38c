import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from apps.outcomes.models import TemplateColumn
from apps.outcomes.paperwork.sources import Source
from apps.tables.export import cell_value


class TemplateForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("thing", "Name"), max_length=100)
    file = forms.FileField(label=_("Workbook (.xlsx)"), widget=forms.FileInput({"accept": ".xlsx"}))
    first_row = forms.IntegerField(
        label=_("First row for students"),
        min_value=2,
        max_value=100,
        required=False,
        help_text=_("Leave this empty unless a row of instructions must stay under the headings."),
    )


class LongMenu(forms.Select):
    """Django draws each option with two templates, and a mapping has thousands of options."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        def options(choices: Any) -> SafeString:
            return mark_safe("".join(option(key, label) for key, label in choices))

        def option(key: str, label: Any) -> SafeString:
            if isinstance(label, list):
                return format_html('<optgroup label="{}">{}</optgroup>', key, options(label))
            return format_html('<option value="{}"{}>{}</option>', key, " selected" * (key == value), label)

        attributes = flatatt({"name": name, **self.build_attrs(self.attrs, attrs)})
        return format_html("<select{}>{}</select>", attributes, options(self.choices))


class ColumnForm(forms.Form):
    source = forms.ChoiceField(required=False, widget=LongMenu)
    translations = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 1}))
    longest = forms.IntegerField(required=False, min_value=1, max_value=32_767)

    def __init__(
        self, data: Any, column: TemplateColumn, labels: dict[str, Source], values: dict[str, Source]
    ) -> None:
        """`labels` are in the reader's language, and `values` in the template's."""
        lines = "\n".join(f"{value}={word}" for value, word in column.translations.items())
        initial = {"source": column.source, "translations": lines, "longest": column.longest}
        super().__init__(data, prefix=str(column.position), initial=initial)
        self.column, self.values = column, values
        groups: dict[str, list[tuple[str, str]]] = {}
        for key, source in labels.items():
            groups.setdefault(source.group, []).append((key, source.label))
        absent = [(column.source, gettext("Not in this round"))] if column.source not in {"", *labels} else []
        self.fields["source"].choices = [("", "–"), *absent, *groups.items()]  # type: ignore[attr-defined]
        names = {"source": _("Filled with"), "translations": _("Translations"), "longest": _("Length limit")}
        for name, label in names.items():
            self.fields[name].widget.attrs["aria-label"] = f"{column.heading}: {label}"

    @property
    def possible(self) -> tuple[str, ...]:
        source = self.values.get(self["source"].value() or "")
        return source.values if source else ()

    def clean_translations(self) -> dict[str, str]:
        pairs = {}
        for line in filter(str.strip, str(cell_value(self.cleaned_data["translations"])).splitlines()):
            value, *word = (part.strip() for part in re.split("[=＝]", line, maxsplit=1))
            if not word:
                raise ValidationError(gettext("Write each line as value=replacement."))
            if value and self.possible and value not in self.possible:
                raise ValidationError(
                    gettext("“%(value)s” is not one of this column's values.") % {"value": value}
                )
            pairs[value] = word[0]
        return pairs

    def changed_column(self) -> TemplateColumn:
        for name, value in self.cleaned_data.items():
            setattr(self.column, name, value)
        return self.column
