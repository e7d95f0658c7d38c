"""Making, finding and revoking tokens."""

import secrets
from datetime import timedelta
from hashlib import sha256
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import require
from apps.accounts.models import STAFF, User
from apps.api.models import Scope, Token, TokenQuerySet
from apps.signon.models import CampusSignOn

# Lets a scanner for leaked secrets know one.
PREFIX = "aidportal_"
# A busy program must not cost a write for each request.
USE_NOTED_EVERY = timedelta(minutes=5)


def scopes_for(user: User) -> list[Scope]:
    return [scope for scope in Scope if user.is_office or scope != Scope.CARDS]


def managed_by(user: User) -> TokenQuerySet:
    """The office may see and revoke anyone's."""
    unrevoked = Token.objects.filter(revoked_at=None)
    return unrevoked if user.is_office else unrevoked.filter(user=user)


@transaction.atomic
def issue(actor: User, name: str, scope: str, days: int) -> str:
    """The new token's secret, which cannot be had again."""
    require(actor, *STAFF)
    if scope not in scopes_for(actor):
        raise PermissionDenied
    secret, expiry = PREFIX + secrets.token_hex(24), timezone.now() + timedelta(days=days)
    token = Token.objects.create(
        user=actor, name=name, scope=scope, digest=_digest(secret), expires_at=expiry
    )
    audit.record(actor, gettext_noop("Made a token"), token, scope=scope, days=days)
    return secret


@transaction.atomic
def revoke(actor: User, token: Token) -> None:
    require(actor, *STAFF)
    if not managed_by(actor).filter(pk=token.pk).update(revoked_at=timezone.now()):
        raise PermissionDenied
    audit.record(actor, gettext_noop("Revoked a token"), token)


def presented(request: HttpRequest) -> str:
    """The digest of the request's bearer token, or nothing if it bears none."""
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return _digest(secret.strip()) if scheme.lower() == "bearer" else ""


def use(digest: str) -> Token | None:
    token = Token.objects.live().select_related("user").filter(digest=digest).first()
    if token and not (token.used_at and timezone.now() - token.used_at < USE_NOTED_EVERY):
        Token.objects.filter(pk=token.pk).update(used_at=timezone.now())
    return token


def on_user_saved(
    instance: User, created: bool, update_fields: frozenset[str] | None, **_signal: Any
) -> None:
    """Closing an account, or issuing it a password, ends its tokens for good, as it does its sessions."""
    is_reissued = instance.password_is_temporary and "password_is_temporary" in (update_fields or ())
    if not created and (is_reissued or not instance.is_active):
        _revoke_all(instance.pk)


def on_sign_on_stopped(instance: CampusSignOn, **_signal: Any) -> None:
    """Whoever held the campus account could have made them."""
    _revoke_all(instance.user_id)


def _revoke_all(user_id: int) -> None:
    Token.objects.filter(user=user_id, revoked_at=None).update(revoked_at=timezone.now())


def _digest(secret: str) -> str:
    # The secret is 192 random bits, so a slow or salted hash would add nothing.
    return sha256(secret.encode(errors="replace")).hexdigest()
