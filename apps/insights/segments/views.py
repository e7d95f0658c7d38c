from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only, only
from apps.accounts.middleware import back
from apps.accounts.models import Role
from apps.campus.models import Round
from apps.insights.segments import survey
from apps.insights.segments.questions import SURVEY
from apps.questionnaires.applying.fields import sections
from apps.questionnaires.applying.reading import Reading, as_draft, merged


@never_cache
@only(Role.STUDENT)
def answer(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = get_object_or_404(survey.own_surveys(request.user), pk=pk)
    if request.method == "POST":
        reading = survey.answer(request.user, enrolment, merged(SURVEY, {}, request.POST.lists()))
        if not (faults := reading.faults):
            messages.success(request, gettext("Thank you. Your answers are saved."))
            return redirect("home")
    else:
        given = getattr(enrolment, "survey_response", None)
        reading, faults = Reading(SURVEY, as_draft(SURVEY, given.answers if given else {})), {}
    context = {
        "enrolment": enrolment,
        "is_open": survey.is_invited(enrolment),
        "sections": sections(reading, faults),
        "has_faults": bool(faults),
    }
    return render(request, "insights/survey.html", context)


@require_POST
@only(Role.STUDENT)
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    survey.withdraw(request.user, get_object_or_404(survey.own_surveys(request.user), pk=pk))
    messages.success(request, gettext("Your answers are deleted."))
    return redirect("home")


@require_POST
@office_only
def set_open(request: SignedInRequest, pk: int) -> HttpResponse:
    survey.set_open(request.user, get_object_or_404(Round, pk=pk), is_open="open" in request.POST)
    return back(request)
