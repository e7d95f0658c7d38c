from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import resolve_url
from django.utils.cache import add_never_cache_headers

Handler = Callable[[HttpRequest], HttpResponse]

# The hash is that of an empty <style>, which Plotly adds and then fills through the CSSOM.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"
)


def private_pages(get_response: Handler) -> Handler:
    """Pages load nothing from elsewhere, and no copy stays behind on a shared computer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "HX-Request" in request.headers and _asks_to_sign_in(response):
            # Otherwise the sign-in page would be swapped into part of the current one.
            response = HttpResponse(headers={"HX-Refresh": "true"})
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        add_never_cache_headers(response)
        return response

    return middleware


def _asks_to_sign_in(response: HttpResponse) -> bool:
    return response.get("Location", "").startswith(resolve_url("accounts:sign_in"))
