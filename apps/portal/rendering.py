"""Forms drawn with Tabler's classes, so that no form has to name them."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class TablerField(forms.BoundField):
    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        attrs = super().build_widget_attrs(attrs, widget)
        widget = widget or self.field.widget
        if isinstance(widget, forms.CheckboxInput | forms.RadioSelect):
            style = "form-check-input"
        else:
            style = "form-select" if isinstance(widget, forms.Select) else "form-control"
        classes = [style, widget.attrs.get("class", ""), "is-invalid" if self.errors else ""]
        return {**attrs, "class": " ".join(filter(None, classes))}


class TablerRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = TablerField
