"""`{% load review %}`. Each tag checks for itself who is looking."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from apps.campus.models import Enrolment, Round
from apps.questionnaires.models import Application
from apps.questionnaires.versions import is_accepting
from apps.review.models import CLOSINGS, Outcome
from apps.review.offer import Option

register = template.Library()


@register.filter
def options(offered: Iterable[Option], chosen: str = "") -> SafeString:
    """A menu's options. A class's rows share a few menus, and template loops are slow."""
    return _options(tuple(offered), chosen)


@lru_cache(maxsize=256)
def _options(offered: tuple[Option, ...], chosen: str) -> SafeString:
    rows = ((value, key, " selected" if value == chosen else "", label) for value, label, key in offered)
    return format_html_join("", '<option value="{}" data-press="{}"{}>{}</option>', rows)


@register.inclusion_tag("review/_invitation.html", takes_context=True)
def invitation(context: template.Context, enrolment: Enrolment | None) -> dict[str, Any]:
    """A line for a student who was invited to apply. It says nothing of why, or of who invited them."""
    if not (enrolment and enrolment.student.user_id == context["user"].pk and enrolment.round.is_open):
        return {}
    last = enrolment.decisions.filter(outcome__in=CLOSINGS).exclude(outcome=Outcome.LATER).first()
    applied = Application.objects.counted().filter(enrolment=enrolment)
    invited = last and last.outcome == Outcome.INVITE and not applied.exists()
    return {"invited": invited, "accepting": invited and is_accepting(enrolment.round)}


@register.inclusion_tag("review/_stages_card.html", takes_context=True)
def stages_card(context: template.Context, round: Round) -> dict[str, Any]:
    return {"round": round, "stages": round.stages.all()} if context["user"].is_office else {}
