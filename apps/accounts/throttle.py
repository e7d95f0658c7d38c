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

# A flood is so many failures among the latest attempts: few enough for a slow server to reach in a minute.
FAILURES, ATTEMPTS = 30, 40
MINUTE = 60
TOO_MANY = _("Too many requests, so this one was not carried out. Try again in a minute.")

_latest: deque[tuple[float, bool]] = deque(maxlen=ATTEMPTS)  # When each was tried, and whether it failed.
_turn = threading.Lock()


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The account that a sign-in is counted against: the name as the form cleaned it, not as typed."""
    return str((credentials or {}).get("username") or request.POST.get("username", ""))


def rationed(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """While sign-ins fail in a flood, try one at a time, so that they cannot take every thread and core.

    Locking accounts does not stop one that changes its username, and a campus shares a few addresses.
    A lecture hall that signs in together mostly succeeds, so it is not turned away.
    """

    def tried(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        response = view(request, **arguments)
        _latest.append((time.monotonic(), not request.user.is_authenticated))
        return response

    @wraps(view)
    def attempt(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if not _is_flooded():
            return tried(request, **arguments)
        if not _turn.acquire(blocking=False):
            return too_many(request, MINUTE)
        try:
            return tried(request, **arguments)
        finally:
            _turn.release()

    return attempt


def too_many(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "too_many.html", {"detail": TOO_MANY}, status=429)
    response["Retry-After"] = seconds
    return response


def _is_flooded() -> bool:
    since = time.monotonic() - MINUTE
    # A copy, since other threads are adding to it.
    return sum(failed for at, failed in _latest.copy() if at > since) >= FAILURES
