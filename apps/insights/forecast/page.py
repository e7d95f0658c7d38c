from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Avg, Count, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.insights.figures import MEASURE, figure
from apps.insights.models import Outlook
from apps.insights.page import TopicPage
from apps.insights.scope import AIDED, Scope
from apps.tables.export import Column, Table
from hardship.evaluation.shares import SMALLEST_GROUP

COLUMNS = (
    Column("student_id", _("Student number")),
    Column("name", _("Name")),
    Column("class", _("Class")),
    Column("last", _("Last term's average")),
    Column("forecast", _("Forecast")),
    Column("low", _("Low end")),
    Column("high", _("High end")),
    Column("reasons", _("Reasons")),
)


def aided_outlooks(scope: Scope) -> QuerySet[Outlook]:
    return Outlook.objects.filter(enrolment__in=scope.enrolments.filter(AIDED))


class ForecastPage(TopicPage):
    @property
    def slipping(self) -> QuerySet[Outlook]:
        found = aided_outlooks(self.scope).filter(slipping=True).order_by("forecast", "pk")
        return found.select_related("enrolment__student", "enrolment__school_class")

    @cached_property
    def page(self) -> Page[Outlook]:
        return Paginator(self.slipping, 25).get_page(self.query.get("page"))

    @property
    def rows(self) -> list[tuple[Outlook, list[str]]]:
        return [(outlook, _reasons(outlook)) for outlook in self.page]

    @cached_property
    def unknown(self) -> int:
        return self.scope.enrolments.filter(AIDED, outlook=None).count()

    @cached_property
    def errors(self) -> list[dict[str, Any]]:
        groups = {
            gettext("All your students"): Outlook.objects.filter(enrolment__in=self.scope.enrolments),
            gettext("Those on the list"): aided_outlooks(self.scope),
        }
        measured: Iterable[dict[str, Any]] = (
            own.aggregate(students=Count("miss"), model=Avg("miss"), naive=Avg("naive_miss")) | {"name": name}
            for name, own in groups.items()
        )
        return [each for each in measured if each["students"] >= SMALLEST_GROUP]

    @property
    def plot(self) -> dict[str, Any]:
        methods = {"model": gettext("Forecast"), "naive": gettext("Same as last term")}
        series = [
            {"name": name, "values": [each[key] for each in self.errors]} for key, name in methods.items()
        ]
        return {"labels": [each["name"] for each in self.errors], "series": series, "format": ".1f"}

    @property
    def used(self) -> list[str]:
        return [str(figure(key).label) for key in dict.fromkeys(["average", *self.data["used"]])]

    @property
    def has_measures(self) -> bool:
        return any(key.startswith(MEASURE) for key in self.data["offered"])

    @property
    def has_routine(self) -> bool:
        return "active_share" in self.data["offered"]

    def table(self) -> Table:
        return Table(COLUMNS, map(_row, self.slipping))


def _row(outlook: Outlook) -> Sequence[Any]:
    student, school_class = outlook.enrolment.student, outlook.enrolment.school_class
    marks = (outlook.last, outlook.forecast, outlook.low, outlook.high)
    return (student.number, student.name, school_class and school_class.name, *marks, _reasons(outlook))


def _reasons(outlook: Outlook) -> list[str]:
    sentence, reasons = gettext("%(label)s: %(value)s (typically %(typical)s)"), []
    for reason in outlook.reasons:
        about = figure(reason["feature"])
        value, typical = about.show(reason["value"]), about.show(reason["typical"])
        reasons.append(sentence % {"label": about.label, "value": value, "typical": typical})
    return reasons or [
        gettext("No one thing stands out. Students with a similar record tended to fall back.")
    ]
