"""Pages for those who ask: a student about their own result, and a reader about the notice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, only
from apps.accounts.models import Role
from apps.outcomes import appeals, notices, results
from apps.outcomes.forms import RequestForm
from apps.outcomes.models import Appeal, Kind, Notice
from apps.questionnaires.applying.views.shared import visible_enrolment
from apps.review.views.refusals import refusals_on


def requests(request: SignedInRequest) -> HttpResponse:
    return render(request, "outcomes/own.html", {"appeals": request.user.appeals.all()})


@only(Role.STUDENT)
def reasons(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    if (found := results.own_reasons(request.user, enrolment)) is None:
        raise Http404
    return render(request, "outcomes/reasons.html", {"enrolment": enrolment, **found})


@only(Role.STUDENT)
def appeal(request: SignedInRequest, pk: int) -> HttpResponse:
    return _ask(request, Kind.APPEAL, partial(appeals.appeal, request.user, visible_enrolment(request, pk)))


@only(Role.STUDENT)
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    return _ask(request, Kind.CHANGE, partial(appeals.report_change, request.user, enrolment))


def objection(request: SignedInRequest, pk: int, enrolment_pk: int) -> HttpResponse:
    notice = get_object_or_404(Notice, pk=pk)
    enrolment = get_object_or_404(notices.readable(request.user, notice), pk=enrolment_pk)
    send = partial(appeals.object_to, request.user, notice, enrolment)
    return _ask(request, Kind.OBJECTION, send, name=enrolment.student.name)


@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    appeals.withdraw(request.user, get_object_or_404(request.user.appeals, pk=pk))
    return redirect("outcomes:own")


def _ask(request: SignedInRequest, kind: Kind, send: Callable[[str], Appeal], **more: Any) -> HttpResponse:
    form = RequestForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            send(form.cleaned_data["text"])
            messages.success(request, gettext("Your request has been sent."))
            return redirect("outcomes:own")
    return render(request, "outcomes/ask.html", {"form": form, "kind": kind, **more})
