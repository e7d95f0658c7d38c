from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.access import actor
from apps.api.protocol import checked
from apps.api.serializers.imports import (
    AnswersSerializer,
    ImportDetailSerializer,
    ImportSerializer,
    UploadSerializer,
    answerable,
)
from apps.tables import services
from apps.tables.forms import AnswersForm
from apps.tables.models import Import


class _Imports(GenericAPIView[Import]):
    queryset = Import.objects.select_related("job").defer("left_out", "receipt")
    serializer_class: type[ImportSerializer] = ImportDetailSerializer


class Imports(_Imports, ListAPIView[Import]):
    """Files, latest first."""

    serializer_class = ImportSerializer
    parser_classes = [MultiPartParser]
    filterset_fields = ["kind", "stage", "round_name"]

    @extend_schema(request=UploadSerializer, responses={202: ImportSerializer})
    def post(self, request: Request) -> Response:
        """Upload a file. It is checked, and nothing changes until you confirm it."""
        return _under_way(services.receive(actor(request), **checked(UploadSerializer, request.data)))


class OneImport(_Imports, RetrieveAPIView[Import]):
    """Once its job is done, `report` has what was found and any questions."""

    def delete(self, request: Request, pk: int) -> Response:
        """Discard a file that has not been imported."""
        services.discard(actor(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)


class Answer(_Imports):
    @extend_schema(request=AnswersSerializer, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Answer questions or choose columns. The file is checked again."""
        upload = self.get_object()
        answers, fields = checked(AnswersSerializer, request.data)["answers"], answerable(upload)
        if set(answers) - set(fields):
            message = gettext("This file takes answers only to: %(keys)s.") % {
                "keys": ", ".join(fields) or "–"
            }
            raise ValidationError({"answers": [message]})
        form = AnswersForm(upload, {fields[key].name: answer for key, answer in answers.items()})
        if not form.is_valid():
            wrong = {key: [str(each) for each in form[fields[key].name].errors] for key in answers}
            raise ValidationError({"answers": {key: errors for key, errors in wrong.items() if errors}})
        services.answer(actor(request), upload, form.changes())
        return _under_way(upload)


class Confirm(_Imports):
    @extend_schema(request=None, responses={202: ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Import the file. It is in once `stage` is `done`; with a question open, it stays a `draft`."""
        upload = self.get_object()
        services.confirm(actor(request), upload)
        return _under_way(upload)


class Undo(_Imports):
    @extend_schema(request=None, responses=ImportSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Take an import back."""
        services.undo(actor(request), self.get_object())
        return Response(ImportSerializer(self.get_object()).data)


def _under_way(upload: Import) -> Response:
    return Response(ImportSerializer(upload).data, status.HTTP_202_ACCEPTED)
