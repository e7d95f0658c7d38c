from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, staff_only
from apps.accounts.refusal import Refusal
from apps.campus.current import current_round
from apps.campus.models import Round
from apps.insights import services
from apps.insights.forecast.page import ForecastPage
from apps.insights.lacking import lacking
from apps.insights.models import Topic
from apps.insights.page import TopicPage
from apps.insights.patterns.page import PatternsPage
from apps.insights.scope import Scope
from apps.insights.segments.page import SegmentsPage
from apps.tables.export import table_response

PAGES: dict[Topic, type[TopicPage]] = {
    Topic.PATTERNS: PatternsPage,
    Topic.SEGMENTS: SegmentsPage,
    Topic.FORECAST: ForecastPage,
}


@staff_only
def show(request: SignedInRequest, topic: Topic) -> HttpResponse:
    round = current_round(request)
    context: dict[str, object] = {"round": round, "topic": topic}
    context["tabs"] = [(each, reverse(f"insights:{each}")) for each in Topic]
    if round:
        scope = Scope(topic, request.user, round)
        job, lack = scope.job(), lacking(scope)
        report = None if lack else scope.report()
        page = report and PAGES[topic](scope, report.data, request.GET)
        context |= {"scope": scope, "lack": lack, "job": job, "report": report, "found": page}
    return render(request, f"insights/{topic}.html", context)


@require_POST
@staff_only
def start(request: SignedInRequest, pk: int, topic: str) -> HttpResponse:
    scope = _scope(request, pk, topic)
    services.start(request.user, scope.topic, scope.round)
    return redirect(reverse(f"insights:{topic}", query={"round": pk}))


@staff_only
def progress(request: SignedInRequest, pk: int, topic: str) -> HttpResponse:
    scope = _scope(request, pk, topic)
    job = scope.job()
    if not (job and job.is_active):
        return HttpResponse(headers={"HX-Refresh": "true"})
    return render(request, "insights/_bar.html", {"job": job, "scope": scope})


@staff_only
def export(request: SignedInRequest, pk: int, topic: str) -> HttpResponse:
    scope = _scope(request, pk, topic)
    if lacking(scope) or not (report := scope.report()):
        raise Refusal(gettext("There is nothing to export yet. Calculate first."))
    table = PAGES[scope.topic](scope, report.data, request.GET).table()
    suffix = "csv" if request.GET.get("format") == "csv" else "xlsx"
    audit.record(request.user, gettext_noop("Exported an insight"), scope.round, topic=topic)
    return table_response(table, f"{topic}-{scope.round.year}.{suffix}")


def _scope(request: SignedInRequest, pk: int, topic: str) -> Scope:
    if topic not in Topic.values:
        raise Http404
    return Scope(Topic(topic), request.user, get_object_or_404(Round, pk=pk))
