from typing import Any

from django.http import HttpRequest


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The account that a sign-in is counted against: the name as the form cleaned it, not as typed."""
    return str((credentials or {}).get("username") or request.POST.get("username", ""))
