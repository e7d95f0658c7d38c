from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from apps.accounts.refusal import Refusal

# In the session of someone whom the campus vouched for, and who so used no local password.
BY_CAMPUS = "signed_on_by_campus"


def back(request: HttpRequest) -> HttpResponse:
    """Return to the page of this site that the request came from."""
    referrer = request.headers.get("Referer", "")
    # A proxy may pass on its own Host header rather than the browser's.
    hosts = {request.get_host(), urlsplit(settings.PUBLIC_URL).netloc}
    return HttpResponseRedirect(
        referrer if url_has_allowed_host_and_scheme(referrer, hosts) else reverse("home")
    )


class OwnPasswordMiddleware(MiddlewareMixin):
    """Holds a user with a temporary password at the page where they choose their own."""

    OPEN = frozenset({"accounts:password", "accounts:sign_out", "signon:second_factor", "set_language"})

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        user, match = request.user, request.resolver_match
        if (
            user.is_authenticated
            and user.password_is_temporary
            and not request.session.get(BY_CAMPUS)
            and match
            and match.view_name not in self.OPEN
        ):
            return redirect("accounts:password")
        return None


class RefusalMiddleware(MiddlewareMixin):
    """Shows a service's refusal on the page that the user came from, so that views need not catch it."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refusal):
            return None
        messages.error(request, str(exception))
        return back(request)
