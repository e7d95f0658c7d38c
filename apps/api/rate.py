"""The request rate, by account or token. A whole campus shares a few addresses, so they say nothing."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse

from apps.accounts.throttle import TOO_MANY, too_many
from apps.api import tokens

WINDOW_SECONDS = 60


class RateMiddleware:
    """Counts in the web process's own memory, so it writes nothing and outlasts a lost Redis."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._lock = threading.Lock()
        self._counts: Counter[str] = Counter()
        self._ends = -math.inf

    def __call__(self, request: HttpRequest) -> HttpResponse:
        caller = request.session.get(SESSION_KEY) or tokens.presented(request)
        if caller and (seconds := self._wait(caller)):
            return _refusal(request, seconds)
        return self._get_response(request)

    def _wait(self, caller: str) -> int:
        with self._lock:
            now = time.monotonic()
            if now >= self._ends:
                self._counts.clear()
                self._ends = now + WINDOW_SECONDS
            self._counts[caller] += 1
            return math.ceil(self._ends - now) if self._counts[caller] > settings.REQUESTS_A_MINUTE else 0


def _refusal(request: HttpRequest, seconds: int) -> HttpResponse:
    if request.path.startswith(reverse("api:reference")) and not request.user.is_authenticated:
        return JsonResponse({"detail": TOO_MANY}, status=429, headers={"Retry-After": str(seconds)})
    return too_many(request, seconds)
