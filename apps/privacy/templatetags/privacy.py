"""`{% load privacy %}`."""

from django import template

register = template.Library()


@register.inclusion_tag("privacy/_own.html", takes_context=True)
def own_privacy(context: template.Context) -> dict[str, bool]:
    """For a student's home page: the way to the legal basis, and to what is held about them."""
    return {"shown": hasattr(context["user"], "student")}
