"""`{% load findings %}`. Screening's report shows this, though it cannot import review."""

from typing import Any

from django import template

from apps.accounts.access import require
from apps.accounts.models import Role
from apps.portal.findings import findings

register = template.Library()


@register.inclusion_tag("screening/_findings.html", takes_context=True)
def counsellor_findings(context: template.Context) -> dict[str, Any]:
    require(context["user"], Role.OFFICE)
    return findings()
