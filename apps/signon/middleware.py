from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin
from django_otp.plugins.otp_totp.models import TOTPDevice

from apps.accounts.middleware import BY_CAMPUS
from apps.signon.models import CampusSignOn
from apps.signon.second_factor import is_set_up

# In the session: the ID of the authenticator whose code was given.
CODE_GIVEN = "second_factor_given"


class SecondFactorMiddleware(MiddlewareMixin):
    """Holds staff who have given only a password at the page that asks for a code.

    A session that the campus or an authenticator vouched for ends when the office takes that away.
    """

    OPEN = frozenset({"signon:second_factor", "accounts:sign_out", "set_language"})

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        user, match = request.user, request.resolver_match
        if not user.is_authenticated or user.is_student:
            return None
        by_campus, device = request.session.get(BY_CAMPUS), request.session.get(CODE_GIVEN)
        if (by_campus and not CampusSignOn.objects.filter(user=user).exists()) or (
            device and not TOTPDevice.objects.filter(pk=device).exists()
        ):
            logout(request)
            return redirect("accounts:sign_in")
        if by_campus or device or (match and match.view_name in self.OPEN):
            return None
        if settings.SECOND_FACTOR_REQUIRED or is_set_up(user):
            return redirect(reverse("signon:second_factor", query={"next": request.get_full_path()}))
        return None
