"""Bounds on signing in, which is the only costly thing that a visitor can ask for."""

import threading
import time
from collections import deque
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

FAILURES_A_MINUTE = 200
MINUTE = 60
TOO_MANY = _("Too many requests, so this one was not carried out. Try again in a minute.")

_failed_at: deque[float] = deque(maxlen=FAILURES_A_MINUTE)
_turn = threading.Lock()


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The account that a sign-in is counted against: the name as the form cleaned it, not as typed."""
    return str((credentials or {}).get("username") or request.POST.get("username", ""))


def rationed(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """While sign-ins fail in a flood, try one at a time, so that they cannot take every thread and core.

    Locking accounts does not stop one that changes its username, and a campus shares a few addresses.
    Only failures count, so a lecture hall that signs in together is not turned away.
    """

    @wraps(view)
    def attempt(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not _is_flooded():
            response = view(request, **arguments)
        elif _turn.acquire(blocking=False):
            try:
                response = view(request, **arguments)
            finally:
                _turn.release()
        else:
            response = too_many(request, MINUTE)
        if not request.user.is_authenticated:
            _failed_at.append(time.monotonic())
        return response

    return attempt


def too_many(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "too_many.html", {"detail": TOO_MANY}, status=429)
    response["Retry-After"] = seconds
    return response


def _is_flooded() -> bool:
    return len(_failed_at) == _failed_at.maxlen and time.monotonic() - _failed_at[0] < MINUTE
