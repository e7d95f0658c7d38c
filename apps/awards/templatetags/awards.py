"""`{% load awards %}`. Each tag checks for itself who is asking."""

from typing import Any

from django import template
from django.db.models import Q

from apps.awards import money
from apps.awards.models import Award, Nominee, OptOut, Programme
from apps.campus.models import Enrolment

register = template.Library()
register.filter("yuan", money.yuan)


@register.filter
def price(fen: int) -> str:
    return f"¥{money.in_yuan(fen):,.2f}"


@register.filter
def counted_in(amount: int, programme: Programme) -> str:
    return money.yuan(amount) if programme.has_budget else f"{amount:,}"


@register.inclusion_tag("awards/_own.html", takes_context=True)
def own_awards(context: template.Context, enrolment: Enrolment) -> dict[str, Any]:
    """A student's awards, the subsidies paid to them, and their choice about the subsidy."""
    user = context["user"]
    if not (user.is_student and Enrolment.objects.visible_to(user).filter(pk=enrolment.pk).exists()):
        return {}
    this_or_open = Q(enrolment=enrolment) | Q(enrolment__round__closed_at=None)
    awards = Award.objects.announced().filter(this_or_open, enrolment__student=enrolment.student_id)
    # Only the latest in each programme, since a revoked award may have been replaced.
    latest = {
        award.programme_id: award
        for award in awards.select_related("programme__round", "tier").order_by("pk")
    }
    paid = (
        Nominee.objects.filter(enrolment__student=enrolment.student_id)
        .exclude(payment=None)
        .select_related("month")
    )
    return {
        "student": enrolment.student,
        "awards": list(latest.values()),
        "subsidies": paid.filter(this_or_open).order_by("month"),
        "opted_out": OptOut.objects.filter(student=enrolment.student).exists(),
    }
