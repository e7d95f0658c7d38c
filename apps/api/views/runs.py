from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.access import actor
from apps.api.protocol import checked
from apps.api.serializers.runs import JobSerializer, NewRunSerializer, RunSerializer
from apps.campus.models import Round
from apps.jobs import services as jobs
from apps.jobs.models import Job
from apps.screening.models import Run
from apps.screening.services import start_run


class _Jobs(GenericAPIView[Job]):
    queryset = Job.objects.all()
    serializer_class = JobSerializer


class Jobs(_Jobs, ListAPIView[Job]):
    """Background work, latest first."""

    filterset_fields = ["kind", "state"]


class OneJob(_Jobs, RetrieveAPIView[Job]):
    """Ask again until its state is neither `queued` nor `running`."""


class Cancel(_Jobs):
    @extend_schema(request=None)
    def post(self, request: Request, pk: int) -> Response:
        """Stop a job. Nothing of its work is kept."""
        jobs.cancel(actor(request), self.get_object())
        return Response(JobSerializer(self.get_object()).data)


class Retry(_Jobs):
    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Queue a job again that failed, or was cancelled or interrupted."""
        jobs.retry(actor(request), self.get_object())
        return Response(JobSerializer(self.get_object()).data, status.HTTP_202_ACCEPTED)


class _Runs(GenericAPIView[Run]):
    queryset = Run.objects.defer("inputs", "report", "peers")
    serializer_class = RunSerializer


class Runs(_Runs, ListAPIView[Run]):
    """Finished screenings, latest first."""

    filterset_fields = ["round"]

    @extend_schema(request=NewRunSerializer, responses={202: JobSerializer})
    def post(self, request: Request) -> Response:
        """Screen a round. The run is listed once the job is done."""
        round = get_object_or_404(Round, pk=checked(NewRunSerializer, request.data)["round"])
        return Response(JobSerializer(start_run(actor(request), round)).data, status.HTTP_202_ACCEPTED)


class OneRun(_Runs, RetrieveAPIView[Run]):
    """One finished screening."""
