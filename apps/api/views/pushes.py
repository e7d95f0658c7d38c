from typing import cast

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api import pushes
from apps.api.access import BearerAuthentication, CardCentre
from apps.api.models import Push, Token
from apps.api.protocol import checked
from apps.api.serializers.imports import FileSerializer, PushSerializer


class _Pushes(GenericAPIView[Push]):
    authentication_classes = [BearerAuthentication]
    permission_classes = [CardCentre]
    parser_classes = [MultiPartParser]
    serializer_class = PushSerializer

    def get_queryset(self) -> QuerySet[Push]:
        return Push.objects.filter(token=cast(Token, self.request.auth)).select_related("upload__job")


class Pushes(_Pushes):
    @extend_schema(request=FileSerializer, responses={202: PushSerializer})
    def post(self, request: Request) -> Response:
        """Send a card export, with a card centre's token. One that raises no question is imported."""
        push = pushes.receive(cast(Token, request.auth), checked(FileSerializer, request.data)["file"])
        return Response(PushSerializer(push).data, status.HTTP_202_ACCEPTED)


class OnePush(_Pushes, RetrieveAPIView[Push]):
    """What became of an export that this token sent."""
