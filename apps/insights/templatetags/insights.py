"""`{% load insights %}`. Each tag checks for itself what the user may see."""

from typing import Any

from django import template

from apps.insights.scope import AIDED, Scope
from apps.insights.segments import survey
from hardship.evaluation.shares import SMALLEST_GROUP

register = template.Library()


@register.inclusion_tag("insights/_own_surveys.html", takes_context=True)
def follow_up_survey(context: template.Context) -> dict[str, Any]:
    """For the student's home page."""
    return {"enrolments": survey.own_surveys(context["user"])}


@register.inclusion_tag("insights/_survey_state.html")
def survey_state(scope: Scope) -> dict[str, Any]:
    answered = survey.responses(scope).count()
    return {
        "scope": scope,
        "is_open": survey.is_open(scope.round),
        "aided": scope.enrolments.filter(AIDED).count(),
        "answered": answered if answered >= SMALLEST_GROUP else None,
    }


@register.filter
def as_percent(share: float, digits: int = 0) -> str:
    return f"{share:.{digits}%}"
