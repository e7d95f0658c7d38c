from base64 import b32encode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext
from django.views.decorators.http import require_GET, require_POST
from django_otp.plugins.otp_totp.models import TOTPDevice

from apps.accounts.access import SignedInRequest, let_in, office_only, staff_only
from apps.accounts.links import public_url, qr_code
from apps.accounts.listing import search_text
from apps.accounts.middleware import BY_CAMPUS, back
from apps.accounts.models import STAFF, Role, User
from apps.accounts.refusal import Refusal
from apps.accounts.throttle import rationed
from apps.signon import campus_accounts, second_factor
from apps.signon.middleware import CODE_GIVEN

ATTEMPT = "campus_sign_on"


@login_not_required
@require_GET
def to_campus(request: HttpRequest) -> HttpResponse:
    state = get_random_string(32)
    service = _service(request, state)
    request.session[ATTEMPT] = [state, _next(request)]
    return HttpResponseRedirect(campus_accounts.login_url(service))


@login_not_required
@require_GET
@rationed
def from_campus(request: HttpRequest, state: str) -> HttpResponse:
    service = _service(request, state)
    expected, destination = request.session.pop(ATTEMPT, ["", ""])
    try:
        # Otherwise a link could sign someone in to another's account, where they would type their answers.
        if not constant_time_compare(state, expected):
            raise Refusal(gettext("This sign-on was started in another window. Try again."))
        user = campus_accounts.account_of(request.GET.get("ticket", ""), service)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect("accounts:sign_in")
    let_in(request, user)
    request.session[BY_CAMPUS] = True
    return HttpResponseRedirect(destination)


@staff_only
def code(request: SignedInRequest) -> HttpResponse:
    context: dict[str, object] = {"given": request.session.get(CODE_GIVEN)}
    if request.method == "POST":
        try:
            used = second_factor.check(request.user, request.POST.get("code", ""))
        except Refusal as refusal:
            context["error"] = refusal
        else:
            request.session.cycle_key()
            request.session[CODE_GIVEN] = used.pk
            return HttpResponseRedirect(_next(request))
    if not second_factor.is_set_up(request.user):
        kept = second_factor.device_of(request.user) if request.method == "POST" else None
        device = kept or second_factor.begin(request.user)
        context |= {"qr_code": qr_code(device.config_url), "key": b32encode(device.bin_key).decode()}
    return render(request, "signon/code.html", context)


@office_only
def staff(request: SignedInRequest) -> HttpResponse:
    text = search_text(request)
    people = (
        User.objects.filter(Q(username__icontains=text) | Q(name__icontains=text))
        .filter(role__in=STAFF, is_active=True)
        .select_related("campus_sign_on")
        .annotate(has_code=Exists(TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True)))
    )
    context = {
        "page": Paginator(people, 50).get_page(request.GET.get("page")),
        "campus": settings.CAS_URL,
        "required": settings.SECOND_FACTOR_REQUIRED,
    }
    return render(request, "signon/staff.html", context)


@require_POST
@office_only
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk, role__in=STAFF)
    if "allow" in request.POST:
        campus_accounts.allow(request.user, User.objects.filter(pk=pk))
    if "disallow" in request.POST:
        campus_accounts.disallow(request.user, person)
    if "reset" in request.POST:
        second_factor.reset(request.user, person)
    return back(request)


@require_POST
@office_only
def allow_all(request: SignedInRequest) -> HttpResponse:
    campus_accounts.allow(request.user, User.objects.filter(is_active=True).exclude(role=Role.OFFICE))
    return back(request)


def _service(request: HttpRequest, state: str) -> str:
    if not settings.CAS_URL:
        raise Http404
    return public_url(request, reverse("signon:from_campus", args=[state]))


def _next(request: HttpRequest) -> str:
    asked = request.GET.get("next", "")
    is_own = asked.startswith("/") and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    return asked if is_own else reverse("home")
