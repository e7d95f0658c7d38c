"""`{% load applications %}`. Each tag checks for itself that the user may see the enrolment."""

from typing import Any

from django import template

from apps.campus.models import Enrolment
from apps.questionnaires.applying import panels

register = template.Library()


@register.inclusion_tag("questionnaires/_own.html", takes_context=True)
def own_application(context: template.Context, enrolment: Enrolment) -> dict[str, Any]:
    return panels.for_student(context["user"], enrolment)


@register.inclusion_tag("questionnaires/_card.html", takes_context=True)
def application_card(context: template.Context, enrolment: Enrolment) -> dict[str, Any]:
    return panels.for_staff(context["user"], enrolment)
