from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView

from apps.api.access import Office, Staff, actor
from apps.api.serializers.campus import EnrolmentSerializer, RoundSerializer, StudentSerializer
from apps.campus.models import Enrolment, Round, Student
from apps.campus.models.students import student_search

PLACEMENT = ["college", "school_class", "entry_year", "status"]


class StudentFilter(filters.FilterSet):
    search = filters.CharFilter(method="matching", max_length=100, help_text="Part of a name or number.")

    class Meta:
        model = Student
        fields = ["number", *PLACEMENT]

    def matching(self, students: QuerySet[Student], _name: str, text: str) -> QuerySet[Student]:
        return students.filter(student_search(text))


class EnrolmentFilter(StudentFilter):
    number = filters.CharFilter("student__number")

    class Meta:
        model = Enrolment
        fields = ["round", *PLACEMENT]

    def matching(self, students: Any, _name: str, text: str) -> Any:
        return students.matching(text)


class _Roster(GenericAPIView[Student]):
    permission_classes = [Office]
    queryset = Student.objects.prefetch_related("college", "school_class")
    serializer_class = StudentSerializer


class Students(_Roster, ListAPIView[Student]):
    """Today's roster, for the office."""

    filterset_class = StudentFilter


class OneStudent(_Roster, RetrieveAPIView[Student]):
    """One student of today's roster, for the office."""


class Enrolments(ListAPIView[Enrolment]):
    """The students whom you look after, as they stood in each round."""

    permission_classes = [Staff]
    serializer_class = EnrolmentSerializer
    filterset_class = EnrolmentFilter

    def get_queryset(self) -> QuerySet[Enrolment]:
        own = Enrolment.objects.visible_to(actor(self.request))
        return own.prefetch_related("student", "college", "school_class").order_by("pk")


class _Rounds(GenericAPIView[Round]):
    permission_classes = [Staff]
    queryset = Round.objects.prefetch_related("levels", "stages")
    serializer_class = RoundSerializer


class Rounds(_Rounds, ListAPIView[Round]):
    """Rounds, latest first, with their levels and stages."""

    filterset_fields = ["name", "year"]


class OneRound(_Rounds, RetrieveAPIView[Round]):
    """One round, with its levels and stages."""
