from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts import notifications, services
from apps.accounts.access import SignedInRequest, let_in
from apps.accounts.forms import EmailForm, FirstAdminForm, NewPasswordForm, SignInForm
from apps.accounts.throttle import rationed


@method_decorator(rationed, name="post")
class SignInView(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        offered = {"needs_first_admin": services.needs_first_admin(), "campus": settings.CAS_URL}
        return super().get_context_data(**offered, **kwargs)


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not (services.needs_first_admin() and constant_time_compare(token, services.setup_token())):
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        services.create_first_admin(user)
        let_in(request, user)
        return redirect("privacy:basis")
    return render(request, "accounts/setup.html", {"form": form})


def password(request: SignedInRequest) -> HttpResponse:
    form = NewPasswordForm(request.user, request.POST or None)
    if form.is_valid():
        services.change_password(request.user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, request.user)
        messages.success(request, gettext("Your password has been changed."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form})


def notification_list(request: SignedInRequest) -> HttpResponse:
    form = EmailForm(request.POST or None, initial={"email": request.user.email})
    if form.is_valid():
        notifications.set_own_email(request.user, form.cleaned_data["email"])
        messages.success(request, gettext("Your email address has been saved."))
        return redirect("accounts:notifications")
    page = Paginator(request.user.notifications.all(), 50).get_page(request.GET.get("page"))
    context = {"page": page, "form": form, "sends_email": bool(settings.EMAIL_HOST)}
    return render(request, "accounts/notifications.html", context)


def follow_notification(request: SignedInRequest, pk: int) -> HttpResponse:
    own = request.user.notifications.filter(pk=pk)
    href = get_object_or_404(own).href
    notifications.mark_read(own)
    return redirect(href)


@require_POST
def read_notifications(request: SignedInRequest) -> HttpResponse:
    # Any that came after the page was drawn have not been read.
    up_to = request.POST.get("up_to", "")[:18]
    notifications.mark_read(request.user.notifications.filter(pk__lte=int(up_to) if up_to.isdecimal() else 0))
    return redirect("accounts:notifications")
