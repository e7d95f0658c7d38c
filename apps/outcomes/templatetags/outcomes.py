"""`{% load outcomes %}`. Each tag checks for itself that the user may see the enrolment."""

from typing import Any

from django import template

from apps.accounts.models import STAFF
from apps.campus.models import Enrolment
from apps.outcomes import appeals, notices, results
from apps.outcomes.models import Kind
from apps.questionnaires.applying.rules import require_over

register = template.Library()


@register.inclusion_tag("outcomes/_own.html", takes_context=True)
def own_outcome(
    context: template.Context, enrolment: Enrolment, *, is_earlier: bool = False
) -> dict[str, Any]:
    user = context["user"]
    return {
        "enrolment": enrolment,
        "result": results.own_result(user, enrolment),
        "applied": Enrolment.objects.filter(results.APPLIED, pk=enrolment.pk).exists(),
        "notice": notices.up_for(user, enrolment.round),
        "is_earlier": is_earlier,
        "latest": None if is_earlier else user.appeals.first(),
    }


@register.inclusion_tag("outcomes/_case.html", takes_context=True)
def appeals_card(context: template.Context, enrolment: Enrolment) -> dict[str, Any]:
    """An appeal may be about the counsellor, so of those that they cannot open they read only changes."""
    user = context["user"]
    require_over(user, enrolment, *STAFF)
    if not (made := list(enrolment.appeals.all())):
        return {}
    opens = set(appeals.visible_to(user, enrolment.round).filter(enrolment=enrolment))
    return {"rows": [(each, each in opens, each.kind == Kind.CHANGE) for each in made]}
