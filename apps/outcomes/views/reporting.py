from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.campus.current import current_round
from apps.campus.models import Round
from apps.outcomes.models import Template
from apps.outcomes.paperwork import reporting
from apps.outcomes.paperwork.forms import ColumnForm, TemplateForm
from apps.outcomes.paperwork.sources import sources
from apps.review.views.refusals import refusals_on
from apps.tables.export import download


@office_only
def add(request: SignedInRequest) -> HttpResponse:
    round, form = _round(request), TemplateForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            given = form.cleaned_data
            content = given["file"].read(Template.MOST_BYTES + 1)
            template = reporting.add_template(request.user, round, given["name"], content, given["first_row"])
            return redirect("outcomes:template", template.pk)
    return render(request, "outcomes/template_new.html", {"form": form})


@office_only
def mapping(request: SignedInRequest, pk: int) -> HttpResponse:
    template, round = get_object_or_404(Template, pk=pk), _round(request)
    labels, values = sources(round), reporting.sources_for(template, round)
    rows = [ColumnForm(request.POST or None, column, labels, values) for column in template.columns.all()]
    if all(row.is_valid() for row in rows):
        reporting.save_columns(request.user, template, [row.changed_column() for row in rows])
        return redirect("outcomes:export", template.pk, round.pk)
    if request.POST:
        messages.error(request, gettext("Nothing was saved. Correct the marked columns."))
    return render(request, "outcomes/template.html", {"template": template, "round": round, "rows": rows})


@require_POST
@office_only
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    reporting.delete_template(request.user, get_object_or_404(Template, pk=pk))
    return redirect("outcomes:paperwork")


@staff_only
def export(request: SignedInRequest, pk: int, round_pk: int) -> HttpResponse:
    template, round = get_object_or_404(Template, pk=pk), get_object_or_404(Round, pk=round_pk)
    everyone = request.GET.get("who") == "applicants"
    if request.method == "POST":
        content = reporting.export(request.user, template, round, every_applicant=everyone)
        return download(content, f"{template.name} {round.name}.xlsx")
    context = {
        "template": template,
        "round": round,
        "everyone": everyone,
        "report": reporting.report(request.user, template, round, every_applicant=everyone, preview=True),
        "unmapped": template.columns.filter(source="", translations={}),
    }
    return render(request, "outcomes/export.html", context)


def _round(request: SignedInRequest) -> Round:
    if (round := current_round(request)) is None:
        raise Http404
    return round
