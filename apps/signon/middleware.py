from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from apps.accounts.middleware import BY_CAMPUS
from apps.signon.second_factor import is_set_up

CODE_GIVEN = "second_factor_given"


class SecondFactorMiddleware(MiddlewareMixin):
    """Holds staff who have given only a password at the page that asks for a code."""

    OPEN = frozenset({"signon:second_factor", "accounts:sign_out", "set_language"})

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        user, match = request.user, request.resolver_match
        if not user.is_authenticated or user.is_student or (match and match.view_name in self.OPEN):
            return None
        if request.session.get(CODE_GIVEN) or request.session.get(BY_CAMPUS):
            return None
        if settings.SECOND_FACTOR_REQUIRED or is_set_up(user):
            return redirect(reverse("signon:second_factor", query={"next": request.get_full_path()}))
        return None
