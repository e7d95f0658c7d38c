"""Who is asking, and whether their role and their token's scope reach this far."""

from typing import Any, cast

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from apps.accounts.models import STAFF, Role, User
from apps.api import tokens
from apps.api.models import Scope, Token


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        if not (digest := tokens.presented(request)):
            return None
        if not (token := tokens.use(digest)):
            raise AuthenticationFailed(gettext("This token is unknown, expired or revoked."))
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class Staff(BasePermission):
    message = _("Your role, or this token's scope, does not allow this.")
    roles: tuple[Role, ...] = STAFF

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, User) and request.user.role in self.roles and self.in_scope(request)

    def in_scope(self, request: Request) -> bool:
        scope = request.auth.scope if isinstance(request.auth, Token) else Scope.WRITE
        return scope == Scope.WRITE or (scope == Scope.READ and request.method in SAFE_METHODS)


class Office(Staff):
    roles = (Role.OFFICE,)


class CardCentre(Office):
    def in_scope(self, request: Request) -> bool:
        return isinstance(request.auth, Token) and request.auth.scope == Scope.CARDS


def actor(request: Request) -> User:
    """For a view, which permissions have already shielded from anonymous callers."""
    return cast(User, request.user)
