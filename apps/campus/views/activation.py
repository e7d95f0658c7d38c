from urllib.parse import urlencode, urlsplit

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, let_in, staff_only
from apps.accounts.links import public_url, qr_code
from apps.accounts.listing import search_text
from apps.accounts.refusal import Refusal
from apps.campus import activation
from apps.campus.forms.activation import ActivationForm, GroupForm
from apps.campus.models import Status, Student
from apps.campus.models.students import student_search


@staff_only
def index(request: SignedInRequest) -> HttpResponse:
    students, text = activation.students_of(request.user), search_text(request)
    found = students.filter(student_search(text)).select_related("user", "school_class")
    groups = (
        students.filter(status=Status.ENROLLED)
        .values("college", "college__name", "school_class", "school_class__name")
        .annotate(students=Count("pk"), waiting=Count("pk", filter=activation.NOT_ACTIVATED))
        .order_by("college__name", "school_class__name")
    )
    page = Paginator(found if text else list(groups), 50).get_page(request.GET.get("page"))
    return render(request, "campus/activation_codes.html", {"page": page, "text": text})


@require_POST
@staff_only
def class_slips(request: SignedInRequest) -> HttpResponse:
    form = GroupForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    waiting = Student.objects.filter(activation.NOT_ACTIVATED, status=Status.ENROLLED, **form.cleaned_data)
    return _slips(request, waiting)


@require_POST
@staff_only
def student_slip(request: SignedInRequest, pk: int) -> HttpResponse:
    student = get_object_or_404(activation.students_of(request.user), pk=pk)
    return _slips(request, Student.objects.filter(pk=student.pk))


@login_not_required
@sensitive_post_parameters()
def activate(request: HttpRequest) -> HttpResponse:
    form = ActivationForm(request.POST or None)
    if form.is_valid():
        try:
            user = activation.activate(*(form.cleaned_data[name] for name in ("number", "code", "password1")))
        except Refusal as refusal:
            form.add_error("code", str(refusal))
        else:
            let_in(request, user)
            return redirect("home")
    return render(request, "campus/activate.html", {"form": form})


def _slips(request: SignedInRequest, students: QuerySet[Student]) -> HttpResponse:
    address = public_url(request, reverse("activate"))
    # A fragment never leaves the browser, so no proxy's log holds a code.
    slips = [
        (slip, qr_code(f"{address}#{urlencode({'number': slip.student.number, 'code': slip.code})}"))
        for slip in activation.issue_codes(request.user, students)
    ]
    is_local = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
    return render(request, "campus/slips.html", {"slips": slips, "address": address, "is_local": is_local})
