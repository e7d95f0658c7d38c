"""Tags and filters available in every template."""

from functools import cache
from pathlib import Path
from typing import Any

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from apps.campus.models import Round

register = template.Library()

NOTICE_SYMBOLS = {
    "info": "info-circle",
    "success": "circle-check",
    "warning": "alert-triangle",
    "error": "alert-triangle",
}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """One of the icons in static/vendor/tabler-icons, inline so that it takes the text's colour."""
    svg = Path(settings.STATIC_ROOT, "vendor", "tabler-icons", f"{name}.svg").read_text(encoding="utf-8")
    return format_html('<span class="glyph" aria-hidden="true">{}</span>', mark_safe(" ".join(svg.split())))


@register.simple_block_tag
def notice(content: str, tone: str = "info", symbol: str = "", classes: str = "") -> SafeString:
    """A boxed remark. The tones are the levels of Django's messages."""
    return format_html(
        '<div class="{}" role="{}">{}<div>{}</div></div>',
        f"notice notice-{tone} {classes}".strip(),
        "alert" if tone == "error" else "status",
        icon(symbol or NOTICE_SYMBOLS[tone]),
        content,
    )


@register.simple_block_tag(takes_context=True)
def table(context: template.Context, content: str, classes: str = "", page: Any = None) -> str:
    """A card's table. It scrolls sideways if it must, and ends with the links to other pages."""
    assert context.template
    with context.push(content=content, classes=classes, page=page):
        return context.template.engine.get_template("partials/table.html").render(context)


@register.simple_block_tag
def capture(content: str) -> str:
    """`{% capture as name %}` lets a block's text be used twice."""
    return content


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.simple_tag
def all_rounds() -> list[Round]:
    return list(Round.objects.all())
