"""The pages for people. They take a session and never a token, so no token can make another."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, staff_only
from apps.api import tokens
from apps.api.forms import TokenForm


@staff_only
def reference(request: SignedInRequest) -> HttpResponse:
    return render(request, "api/reference.html")


@staff_only
def token_list(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.user, request.POST or None)
    if form.is_valid():
        # Shown here and not after a redirect, which would keep it in the session.
        secret = tokens.issue(request.user, **form.cleaned_data)
        return render(request, "api/token_made.html", {"secret": secret, "name": form.cleaned_data["name"]})
    page = Paginator(tokens.managed_by(request.user).select_related("user"), 30).get_page(
        request.GET.get("page")
    )
    return render(request, "api/tokens.html", {"form": form, "page": page})


@require_POST
@staff_only
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    tokens.revoke(request.user, get_object_or_404(tokens.managed_by(request.user), pk=pk))
    messages.success(request, gettext("The token is revoked, and no longer works."))
    return redirect("api:tokens")
