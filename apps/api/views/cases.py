from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext, gettext_noop
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import status
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import audit
from apps.api.access import Staff, actor
from apps.api.protocol import checked
from apps.api.serializers.cases import (
    CaseSerializer,
    CaseSummarySerializer,
    DecisionSerializer,
    NewDecisionSerializer,
    QueueSerializer,
    ResultSerializer,
)
from apps.campus.models import Enrolment, Round
from apps.review import services
from apps.review.models import Outcome
from apps.review.queue import Queue


@extend_schema_view(get=extend_schema(parameters=[QueueSerializer]))
class Cases(ListAPIView[Any]):
    """Your cases in a round, in the order of the review page."""

    permission_classes = [Staff]
    serializer_class: type[CaseSummarySerializer] = CaseSummarySerializer
    filter_backends = []

    def list(self, request: Request, pk: int) -> Response:
        round, narrowing = get_object_or_404(Round, pk=pk), checked(QueueSerializer, request.query_params)
        view = narrowing.pop("show")
        queue = Queue(actor(request), round, **narrowing)
        cases = queue.load(self.paginate_queryset(queue.ids(view)) or [])
        self.record(queue, len(cases))
        return self.get_paginated_response(self.get_serializer(cases, many=True).data)

    def record(self, queue: Queue, rows: int) -> None:
        """Like the review page, the plain list is not logged."""


class Results(Cases):
    """What the round's latest run found for each of your students. Each page is logged as an export."""

    serializer_class = ResultSerializer

    def record(self, queue: Queue, rows: int) -> None:
        audit.record(queue.user, gettext_noop("Exported results"), queue.round, rows=rows)


class _Case(GenericAPIView[Enrolment]):
    permission_classes = [Staff]

    def get_queryset(self) -> QuerySet[Enrolment]:
        return Enrolment.objects.visible_to(actor(self.request)).select_related("round")


class OneCase(_Case):
    @extend_schema(responses=CaseSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """One case, with its history. Opening it is logged."""
        case = services.open_case(actor(request), self.get_object())
        return Response(CaseSerializer(case, context={"request": request}).data)


class Decide(_Case):
    @extend_schema(request=NewDecisionSerializer, responses={201: DecisionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add an entry to the case. Status 409 if it has changed since `seen`, or a rule forbids it."""
        enrolment, given = self.get_object(), checked(NewDecisionSerializer, request.data)
        levels = {0: None, **{level.rank: level for level in enrolment.round.levels.all()}}
        if (rank := given.get("level", 0)) not in levels:
            raise ValidationError({"level": [gettext("This round has no level of that rank.")]})
        seen, outcome = services.Seen(**given["seen"]), Outcome(given["outcome"])
        decision = services.decide(
            actor(request), enrolment, seen, outcome, given["reason"], levels[rank], given["ground"]
        )
        return Response(DecisionSerializer(decision).data, status.HTTP_201_CREATED)
