from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.listing import search_text
from apps.accounts.middleware import back
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.services import issue_password
from apps.campus import staff
from apps.campus.forms.people import ClassesForm, PersonForm
from apps.campus.models import SchoolClass
from apps.campus.units import classes_without_counsellor

CLASSES_OFFERED = 30


def _member(pk: int) -> User:
    return get_object_or_404(User, pk=pk, role__in=STAFF)


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    people = User.objects.filter(role__in=STAFF).order_by("-is_active", "username")
    if text := search_text(request):
        people = people.filter(Q(username__icontains=text) | Q(name__icontains=text))
    if role := search_text(request, "role"):
        people = people.filter(role=role)
    page = Paginator(people.prefetch_related("colleges", "classes"), 50).get_page(request.GET.get("page"))
    return render(request, "campus/people.html", {"page": page, "roles": STAFF})


@office_only
def edit(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    person = None if pk is None else _member(pk)
    # The form gets a copy: it writes into its instance even what it then refuses.
    form = PersonForm(request.POST or None, instance=person and _member(person.pk))
    if form.is_valid():
        try:
            staff.save_staff(request.user, form.instance, form.cleaned_data.get("colleges", []))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, gettext("The account has been saved."))
            return redirect("campus:person", form.instance.pk)
    lists = _class_lists(person, search_text(request)) if person and person.role == Role.COUNSELLOR else {}
    return render(request, "campus/person.html", {"form": form, "person": person, **lists})


def _class_lists(counsellor: User, text: str) -> dict[str, object]:
    """Their classes, and a few more to choose from: a campus has too many to list."""
    offered = SchoolClass.objects.filter(SchoolClass.search(text)) if text else classes_without_counsellor()
    offered = offered.exclude(counsellors=counsellor).select_related("college")
    return {
        "held": counsellor.classes.select_related("college"),
        "offered": Paginator(offered, CLASSES_OFFERED).page(1),
    }


@require_POST
@office_only
def classes(request: SignedInRequest, pk: int) -> HttpResponse:
    person, form = _member(pk), ClassesForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    staff.give_classes(request.user, person, form.cleaned_data["give"])
    staff.take_classes(request.user, person, form.cleaned_data["take"])
    return back(request)


@office_only
def password(request: SignedInRequest, pk: int) -> HttpResponse:
    person = _member(pk)
    if person == request.user:
        return redirect("accounts:password")
    context = {"owner": person, "username": person.username, "back": reverse("campus:person", args=[pk])}
    if request.method == "POST":
        # Shown in this response alone: a redirect would need it stored.
        context["password"] = issue_password(request.user, person)
    return render(request, "campus/password.html", context)
