"""Addresses that leave the browser: on paper, in a QR code or through another site."""

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe


def public_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def qr_code(link: str) -> SafeString:
    # Any mask is valid, and trying all eight takes most of the time.
    return mark_safe(segno.make_qr(link, error="m", mask=2).svg_inline(omitsize=True))
