from django.http import HttpRequest

LARGEST_ID = 2**63 - 1


def search_text(request: HttpRequest, name: str = "q") -> str:
    """A search box's text, fit for a query: PostgreSQL refuses NUL, and SQLite very long patterns."""
    return request.GET.get(name, "").replace("\0", "").strip()[:100]


def search_id(request: HttpRequest, name: str) -> int | None:
    text = search_text(request, name)
    return min(int(text), LARGEST_ID) if text.isdecimal() else None
