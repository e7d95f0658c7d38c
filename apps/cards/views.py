from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.listing import search_text
from apps.accounts.middleware import back
from apps.accounts.refusal import Refusal
from apps.cards import services
from apps.cards.holdings import distinct_files, holdings
from apps.cards.models import MERCHANT_KINDS, Meaning, Merchant
from apps.cards.row_types import Meanings, rows_by_type, suggested
from hardship.vocabulary import MIN_CUSTOMERS


@office_only
def merchants(request: SignedInRequest) -> HttpResponse:
    held, text, kind = holdings(), search_text(request), request.GET.get("kind", "")
    found = Merchant.objects.filter(Q(name__icontains=text) | Q(category__icontains=text), sales__gt=0)
    if kind in MERCHANT_KINDS:
        found = found.filter(Q(corrected_kind=kind) | Q(corrected_kind="", inferred_kind=kind))
    context = {
        "held": held,
        "job": services.pending_survey(request.user) if held.files else None,
        "page": Paginator(found, 50).get_page(request.GET.get("page")),
        "kinds": MERCHANT_KINDS,
        "enough": MIN_CUSTOMERS,
        "kind": kind,
        "text": text,
    }
    return render(request, "cards/merchants.html", context)


@require_POST
@office_only
def correct_merchant(request: SignedInRequest, pk: int) -> HttpResponse:
    merchant = get_object_or_404(Merchant, pk=pk)
    services.correct_merchant(request.user, merchant, request.POST.get("kind", ""))
    message = gettext("%(merchant)s now counts as “%(kind)s”. The next run will use this.")
    messages.success(request, message % {"merchant": merchant.name, "kind": MERCHANT_KINDS[merchant.kind]})
    return back(request)


@office_only
def row_types(request: SignedInRequest) -> HttpResponse:
    rows, meanings = rows_by_type(distinct_files()), Meanings()
    if request.method == "POST":
        if (name := request.POST.get("name", "")) not in rows:
            raise Refusal(gettext("No card file has this type of row."))
        services.classify_types(request.user, {name: request.POST.get("meaning", "")})
        messages.success(request, gettext("Saved. The next run will use this."))
        return redirect("cards:row_types")
    types = [
        {"name": name, "rows": count, "suggested": suggested(name), "stated": meanings.stated.get(name)}
        for name, count in sorted(rows.most_common(), key=lambda each: meanings(each[0]) is not None)
    ]
    return render(request, "cards/row_types.html", {"types": types, "meanings": Meaning.choices})
