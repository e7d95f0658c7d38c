"""The students of a round whom a user may see and has asked for, found without reading all the others."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import BigIntegerField, FilteredRelation, Func, Q, QuerySet

from apps.accounts.models import User
from apps.campus.models import Enrolment, Round, Student
from apps.campus.models.students import student_search
from apps.screening.models import Run


class _Unindexed(Func):
    """Keeps SQLite from the round's indexes, by which it would read every student.

    PostgreSQL must see the bare column, or it expects a few students in the round and reads them all.
    """

    template = "%(expressions)s"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **_context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s")


@dataclass(frozen=True)
class Selection:
    user: User
    round: Round
    college: int | None = None
    school_class: int | None = None
    search: str = ""

    @cached_property
    def run(self) -> Run | None:
        return self.round.runs.defer("report").first()

    @property
    def is_whole_campus(self) -> bool:
        return (
            self.user.is_office
            and self.user.is_active
            and not (self.search or self.college or self.school_class)
        )

    def scope(self) -> QuerySet[Enrolment]:
        """With each student's `result` in the run, to filter and order by."""
        return self._scope.all()

    @cached_property
    def _scope(self) -> QuerySet[Enrolment]:
        return self._with_ids(self._narrowed)

    def _among(self, *rows: QuerySet[Any]) -> QuerySet[Enrolment]:
        """In place of `scope`, before a filter that only students with one of these rows can pass."""
        if not self.is_whole_campus:
            return self.scope()
        first, *others = (each.values("enrolment") for each in rows)
        return self._with_ids(first.union(*others, all=True) if others else first)

    @cached_property
    def _narrowed(self) -> "QuerySet[Enrolment, int] | None":
        """A subquery for the database to start from."""
        if self.is_whole_campus:
            return None
        enrolments = Enrolment.objects.visible_to(self.user)
        if self.search and self.user.is_office:
            # The roster holds each student once, and the enrolments once for every round.
            enrolments = enrolments.filter(student__in=Student.objects.filter(student_search(self.search)))
        elif self.search:
            enrolments = enrolments.matching(self.search)
        if self.college:
            enrolments = enrolments.filter(college=self.college)
        if self.school_class:
            enrolments = enrolments.filter(school_class=self.school_class)
        return enrolments.values_list("pk", flat=True)

    def _with_ids(self, ids: Iterable[Any] | None) -> QuerySet[Enrolment]:
        enrolments = self.round.enrolments.all()
        if ids is not None:
            found = Enrolment.objects.filter(pk__in=ids).alias(own_round=_Unindexed("round"))
            enrolments = found.filter(own_round=self.round.pk)
        # Every pool passes. Naming it leads SQLite to the index that holds all that a queue reads.
        in_run = Q(results__run=self.run.pk if self.run else 0, results__pool__gte="")
        return enrolments.alias(result=FilteredRelation("results", condition=in_run))
