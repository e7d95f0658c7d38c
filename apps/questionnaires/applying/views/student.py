"""From consent to submission."""

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, only
from apps.accounts.models import Role
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.questionnaires.applying import documents, drafts, fields, rules, services
from apps.questionnaires.applying.attachments import file_ids
from apps.questionnaires.applying.forms import ConsentForm, SeenForm
from apps.questionnaires.applying.reading import Reading
from apps.questionnaires.applying.summary import summary
from apps.questionnaires.applying.views.shared import refused, visible_enrolment
from apps.questionnaires.models import Application, Attachment


@only(Role.STUDENT)
def consent(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    application = rules.application_of(enrolment)
    if rules.obstacle(enrolment, application):
        return redirect("questionnaires:application", pk)
    initial = {"cards": "decline"} if enrolment.student.declined_cards else {}
    form = ConsentForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        chosen = form.cleaned_data
        allow_cards = chosen["cards"] == "allow"
        drafts.start(request.user, enrolment, allow_cards=allow_cards, carry_over=chosen["carry_over"])
        return redirect("questionnaires:fill", pk)
    context = {
        "enrolment": enrolment,
        "form": form,
        "sections": [each.title for each in drafts.latest_version(enrolment).form.sections if each.title],
        "has_earlier": not (application and application.is_counted)
        and drafts.earlier_applications(enrolment),
    }
    return render(request, "questionnaires/consent.html", context)


@only(Role.STUDENT)
def fill(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    application = _being_filled(enrolment)
    if application is None:
        return redirect("questionnaires:consent", pk)
    reading, files = _read(enrolment, application)
    checking = "check" in request.GET
    # Unsent typing waits in the browser under this key, which only this student's signed-in page is given.
    secret = f"{application.pk} {application.consented_at} {application.submitted_at}"
    context = {
        "enrolment": enrolment,
        "application": application,
        "sections": fields.sections(reading, reading.faults if checking else reading.errors, files),
        "income_per_head": reading.income_per_head,
        "checking": checking,
        "has_faults": checking and reading.faults,
        "key": salted_hmac("unsent answers", secret, algorithm="sha256").hexdigest(),
        "limits": documents.limits(),
        "too_large": documents.too_large(),
        "most_bytes": documents.PHOTO_MEGABYTES * documents.MEGABYTE,
    }
    return render(request, "questionnaires/fill.html", context)


@require_POST
@only(Role.STUDENT)
def save(request: SignedInRequest, pk: int) -> HttpResponse:
    try:
        reading = drafts.save(request.user, pk, list(request.POST.lists()))
    except Refusal as refusal:
        return refused(refusal)
    told = ("draft", "errors", "missing", "warnings", "income_per_head")
    return JsonResponse({name: getattr(reading, name) for name in told})


@only(Role.STUDENT)
def submit(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    if request.method == "POST":
        if "truthful" not in request.POST:
            raise Refusal(gettext("Tick the declaration first."))
        services.submit(request.user, enrolment, revision=SeenForm(request.POST).seen)
        messages.success(request, gettext("Your application has been submitted."))
        return redirect("home")
    application = _being_filled(enrolment)
    if application is None:
        return redirect("questionnaires:consent", pk)
    reading, files = _read(enrolment, application)
    if reading.faults:
        return redirect(reverse("questionnaires:fill", args=[pk], query={"check": 1}))
    context = {
        "enrolment": enrolment,
        "application": application,
        "summary": summary(reading.form, reading.answers, files, mask=False),
    }
    return render(request, "questionnaires/submit.html", context)


@require_POST
@only(Role.STUDENT)
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    services.withdraw(request.user, visible_enrolment(request, pk))
    messages.success(request, gettext("Your application is withdrawn, and its answers and files are erased."))
    return redirect("home")


def _being_filled(enrolment: Enrolment) -> Application | None:
    try:
        return rules.editable(enrolment, rules.application_of(enrolment))
    except Refusal:
        return None


def _read(enrolment: Enrolment, application: Application) -> tuple[Reading, list[Attachment]]:
    files = list(application.attachments.filter(in_draft=True))
    return Reading(drafts.latest_version(enrolment).form, application.draft, file_ids(files)), files
