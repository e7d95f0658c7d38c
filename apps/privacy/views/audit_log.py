from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.models import AuditEntry
from apps.privacy import audit_search
from apps.privacy.forms import AuditSearchForm
from apps.tables.export import table_response


@office_only
def audit_log(request: SignedInRequest) -> HttpResponse:
    actions = audit_search.search().order_by("action").values_list("action", flat=True).distinct()
    page = Paginator(_found(request), 50).get_page(request.GET.get("page"))
    context = {
        "page": page,
        "rows": audit.with_subjects(list(page)),
        "actions": sorted((gettext(action), action) for action in actions),
    }
    return render(request, "privacy/audit_log.html", context)


@office_only
def export(request: SignedInRequest) -> HttpResponse:
    return table_response(audit_search.export(request.user, _found(request)), "audit-log.xlsx")


def _found(request: SignedInRequest) -> QuerySet[AuditEntry]:
    form = AuditSearchForm(request.GET)
    return audit_search.search(**form.cleaned_data) if form.is_valid() else AuditEntry.objects.none()
