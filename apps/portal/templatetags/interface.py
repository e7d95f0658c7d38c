"""Tags and filters available in every template."""

from functools import cache
from pathlib import Path

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from apps.campus.models import Round

register = template.Library()


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """One of the icons in static/vendor/tabler-icons, inline so that it takes the text's colour."""
    svg = Path(settings.STATIC_ROOT, "vendor", "tabler-icons", f"{name}.svg").read_text(encoding="utf-8")
    return format_html('<span class="glyph" aria-hidden="true">{}</span>', mark_safe(" ".join(svg.split())))


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.simple_tag
def all_rounds() -> list[Round]:
    return list(Round.objects.all())
