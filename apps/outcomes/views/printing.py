from collections import Counter, defaultdict

from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext_noop

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, staff_only
from apps.accounts.listing import search_text
from apps.campus.current import current_round
from apps.campus.forms.activation import GroupForm
from apps.campus.models import Enrolment, Round, SchoolClass
from apps.outcomes.models import Template
from apps.outcomes.paperwork.records import records, students
from apps.outcomes.results import APPLIED, RECOGNISED, is_released
from apps.questionnaires.applying.summary import summary
from apps.questionnaires.models import Attachment
from apps.review.stages import stages_of

FORMS_AT_ONCE = 100


@staff_only
def index(request: SignedInRequest) -> HttpResponse:
    if (round := current_round(request)) is None:
        return render(request, "outcomes/paperwork.html")
    own = students(request.user, round).filter(APPLIED | RECOGNISED)
    if text := search_text(request):
        own = own.filter(school_class__in=SchoolClass.objects.filter(SchoolClass.search(text)))
    groups = (
        own.values("college", "college__name", "school_class", "school_class__name")
        .annotate(applicants=Count("pk", filter=APPLIED), recognised=Count("pk", filter=RECOGNISED))
        .order_by("college__name", "school_class__name")
    )
    context = {
        "round": round,
        "page": Paginator(list(groups), 30).get_page(request.GET.get("page")),
        "templates": Template.objects.defer("workbook"),
    }
    return render(request, "outcomes/paperwork.html", context)


@staff_only
def forms(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    page = Paginator(_group(request, round).filter(APPLIED), FORMS_AT_ONCE).get_page(request.GET.get("page"))
    ids = [enrolment.pk for enrolment in page]
    files = defaultdict(list)
    for file in Attachment.objects.filter(application__enrolment__in=ids, submitted=True):
        files[file.application_id].append(file)
    sheets = [
        (record, summary(record.form, record.answers, files[record.application.pk], mask=False))
        for record in records(round, students(request.user, round).filter(pk__in=ids))
        if record.application
    ]
    audit.record(request.user, gettext_noop("Printed a class's applications"), round, enrolments=ids)
    return render(request, "outcomes/print_forms.html", {"round": round, "sheets": sheets, "page": page})


@staff_only
def summary_sheet(request: SignedInRequest, pk: int) -> HttpResponse:
    round, of_class = get_object_or_404(Round, pk=pk), "school_class" in request.GET
    # Classmates sign a class's sheet, so it leaves out whoever was recognised without applying.
    found = records(round, _group(request, round).filter(APPLIED if of_class else APPLIED | RECOGNISED))
    audit.record(request.user, gettext_noop("Printed a summary sheet"), round, rows=len(found))
    context = {
        "round": round,
        "records": found,
        "stages": stages_of(round),
        "of_class": of_class,
        # Before the release, they may read only the levels that their own panel gave.
        "panel_only": of_class and not is_released(round),
        "totals": sorted(Counter(record.level for record in found).items(), reverse=True),
    }
    return render(request, "outcomes/print_summary.html", context)


def _group(request: SignedInRequest, round: Round) -> QuerySet[Enrolment]:
    """A college, or with `school_class` one of its classes. An empty value means those who have none."""
    form = GroupForm(request.GET)
    if not form.is_valid():
        raise Http404
    group = students(request.user, round).filter(college=form.cleaned_data["college"])
    if "school_class" in request.GET:
        group = group.filter(school_class=form.cleaned_data["school_class"])
    if not group.exists():
        raise Http404
    return group
