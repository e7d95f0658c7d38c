"""What the OpenAPI description cannot work out from the views."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = "apps.api.access.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class ProblemSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField(help_text="A sentence for a person, in the language of the request.")
    problems = serializers.JSONField(required=False, help_text="With status 400: what is wrong, by field.")


class Schema(AutoSchema):
    """Says once that any operation may be refused."""

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        problem = OpenApiResponse(ProblemSerializer, "Refused. Nothing was changed.")
        refused = self._get_response_for_code(problem, "4XX")  # type: ignore[no-untyped-call]
        return {**super()._get_response_bodies(direction), "4XX": refused}
