"""What a counsellor does with one application."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import SignedInRequest, staff_only
from apps.accounts.middleware import back
from apps.accounts.refusal import Refusal
from apps.questionnaires.applying import drafts, fields, panels, rules, services
from apps.questionnaires.applying.forms import SeenForm
from apps.questionnaires.applying.reading import Reading, as_draft, merged
from apps.questionnaires.applying.views.shared import visible_enrolment

REVEALED = gettext_noop("Revealed ID and phone numbers")


@require_POST
@staff_only
def reveal(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    audit.record(request.user, REVEALED, enrolment)
    return render(request, "questionnaires/_card.html", panels.for_staff(request.user, enrolment, mask=False))


@require_POST
@staff_only
def send_back(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment, note = visible_enrolment(request, pk), request.POST.get("note", "")
    try:
        services.return_for_correction(request.user, enrolment, note, revision=SeenForm(request.POST).seen)
    except Refusal:
        # The page that they go back to may no longer have the form.
        if note := note.strip()[: services.LONGEST_NOTE]:
            messages.info(request, gettext("Your note was not sent. It said: %(note)s") % {"note": note})
        raise
    messages.success(request, gettext("Returned. The student sees your note when they next sign in."))
    return back(request)


@staff_only
def paper(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    application = rules.application_of(enrolment)
    try:
        services.require_paper(enrolment, application)
    except Refusal as refusal:
        # Not back to the referrer, which may be this very page.
        messages.error(request, str(refusal))
        return redirect("questionnaires:application", pk)
    form, typed = drafts.latest_version(enrolment).form, {}
    if request.method == "POST":
        typed = merged(form, {}, request.POST.lists())
        try:
            if "signed" not in request.POST:
                raise Refusal(gettext("Tick the declaration first."))
            services.enter_paper(request.user, enrolment, typed, revision=SeenForm(request.POST).seen)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        else:
            messages.success(request, gettext("The paper form has been entered."))
            return redirect("questionnaires:application", pk)
    elif application and application.is_counted:
        typed = as_draft(application.version.form, application.answers)
        audit.record(request.user, REVEALED, enrolment)
    reading = Reading(form, typed)
    context = {
        "enrolment": enrolment,
        "application": application,
        "sections": fields.sections(reading, reading.errors),
        "on_paper": True,
    }
    return render(request, "questionnaires/paper.html", context)
