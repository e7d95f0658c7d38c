from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.listing import search_text
from apps.accounts.models import User
from apps.campus import units
from apps.campus.forms.units import ClassForm, CollegeForm
from apps.campus.models import College, SchoolClass, Status, Student


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    uncovered = units.classes_without_counsellor()
    classes = uncovered if request.GET.get("show") == "uncovered" else SchoolClass.objects.all()
    if text := search_text(request):
        classes = classes.filter(SchoolClass.search(text))
    classes = classes.select_related("college").order_by("college__name", "name")
    classes = classes.prefetch_related(Prefetch("counsellors", units.active_counsellors()))
    page = Paginator(classes, 50).get_page(request.GET.get("page"))
    colleges = College.objects.prefetch_related(Prefetch("staff", User.objects.filter(is_active=True)))
    context = {
        "page": page,
        "classes": _with_head_counts(list(page), "school_class"),
        "colleges": _with_head_counts(list(colleges), "college"),
        "uncovered": set(uncovered.values_list("pk", flat=True)),
        "classless": units.classless_without_counsellor().count(),
    }
    return render(request, "campus/units.html", context)


def _with_head_counts(groups: Sequence[College | SchoolClass], field: str) -> list[tuple[object, int]]:
    students = Student.objects.filter(status=Status.ENROLLED, **{f"{field}__in": groups})
    counts = dict(students.order_by().values_list(field).annotate(Count("pk")))
    return [(group, counts.get(group.pk, 0)) for group in groups]


@office_only
def edit_college(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    college = None if pk is None else get_object_or_404(College, pk=pk)
    heading = str(college or gettext("Add a college"))
    form = CollegeForm(request.POST or None, instance=college)
    if form.is_valid():
        units.save_college(request.user, form.instance)
        messages.success(request, gettext("The college has been saved."))
        return redirect("campus:units")
    return render(request, "campus/unit.html", {"form": form, "heading": heading})


@office_only
def edit_class(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    school_class = None if pk is None else get_object_or_404(SchoolClass, pk=pk)
    heading = str(school_class or gettext("Add a class"))
    form = ClassForm(request.POST or None, instance=school_class)
    if form.is_valid():
        units.save_class(request.user, form.instance, form.cleaned_data.get("counsellors", []))
        messages.success(request, gettext("The class has been saved."))
        return redirect("campus:units")
    return render(request, "campus/unit.html", {"form": form, "heading": heading})
