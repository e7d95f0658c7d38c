"""Every refusal as JSON with a `detail` sentence."""

from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404
from django.utils.translation import gettext
from rest_framework import status, views
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response

from apps.accounts.refusal import Refusal


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    match error:
        case Refusal():
            return Response({"detail": str(error)}, status.HTTP_409_CONFLICT)
        case RequestDataTooBig() | TooManyFieldsSent() | TooManyFilesSent():
            detail = gettext("This request is too large.")
            return Response({"detail": detail}, status.HTTP_413_REQUEST_ENTITY_TOO_LARGE)
        case ValidationError():
            detail = gettext("The request was not understood")
            return Response({"detail": detail, "problems": error.detail}, error.status_code)
        case Http404():
            error = NotFound()  # Django's own words name the model.
    return views.exception_handler(error, context)
