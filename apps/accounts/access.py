"""Role checks. Which students a user may see is decided by `Enrolment.objects.visible_to`."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from apps.accounts.models import STAFF, Role, User

P = ParamSpec("P")


class SignedInRequest(HttpRequest):
    """What a view receives: the middleware has already sent anonymous visitors to sign in."""

    user: User


View = Callable[Concatenate[SignedInRequest, P], HttpResponseBase]


def let_in(request: HttpRequest, user: User) -> None:
    """Sign in someone who has been identified by other means than the sign-in form."""
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def require(actor: User, *roles: Role) -> None:
    if not (actor.is_active and actor.role in roles):
        raise PermissionDenied


def only(*roles: Role) -> Callable[[View[P]], View[P]]:
    def decorate(view: View[P]) -> View[P]:
        @wraps(view)
        def guarded(request: SignedInRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponseBase:
            require(request.user, *roles)
            return view(request, *args, **kwargs)

        return guarded

    return decorate


def office_only(view: View[P]) -> View[P]:
    return only(Role.OFFICE)(view)


def staff_only(view: View[P]) -> View[P]:
    return only(*STAFF)(view)
