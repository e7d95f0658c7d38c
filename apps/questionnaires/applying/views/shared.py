"""Pages for both the student and the staff who may see the case."""

from uuid import UUID

from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext, gettext_noop
from django.views.decorators.http import require_POST

from apps.accounts import audit
from apps.accounts.access import SignedInRequest
from apps.accounts.middleware import back
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment
from apps.questionnaires.applying import attachments, panels, rules
from apps.questionnaires.applying.summary import summary
from apps.questionnaires.models import Attachment
from apps.questionnaires.versions import starting_form


def visible_enrolment(request: SignedInRequest, pk: int) -> Enrolment:
    enrolments = Enrolment.objects.visible_to(request.user)
    return get_object_or_404(enrolments.select_related("round", "student", "college", "school_class"), pk=pk)


def refused(refusal: Refusal) -> JsonResponse:
    return JsonResponse({"refusal": str(refusal)}, status=409)


def application(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment = visible_enrolment(request, pk)
    if not request.user.is_student:
        return render(request, "questionnaires/application.html", panels.for_staff(request.user, enrolment))
    context = panels.for_student(request.user, enrolment)
    context["summary"] = panels.submitted(context["application"], mask=False)
    return render(request, "questionnaires/own.html", context)


def printed(request: SignedInRequest, pk: int) -> HttpResponse:
    """The form as submitted, or else a blank one to fill in by hand."""
    enrolment = visible_enrolment(request, pk)
    application = rules.application_of(enrolment)
    filled = panels.submitted(application, mask=False)
    if filled:
        audit.record(request.user, gettext_noop("Printed an application"), enrolment)
    context = {
        "enrolment": enrolment,
        "submitted_at": application.submitted_at if application and filled else None,
        "summary": filled or summary(starting_form(enrolment.round), {}, [], mask=False),
    }
    return render(request, "questionnaires/print.html", context)


def file(request: SignedInRequest, pk: UUID) -> FileResponse:
    file = _visible_file(request, pk)
    try:
        content = file.path.open("rb")
    except FileNotFoundError:
        raise Http404 from None
    if not request.user.is_student:
        audit.record(request.user, gettext_noop("Opened an attached file"), file.application.enrolment)
    # A PDF is someone else's bytes, so it is downloaded and never opened as part of this site.
    kind = "application/pdf" if file.is_pdf else "image/jpeg"
    return FileResponse(content, as_attachment=file.is_pdf, filename=file.name, content_type=kind)


@require_POST
def attach(request: SignedInRequest, pk: int) -> HttpResponse:
    enrolment, key = visible_enrolment(request, pk), request.POST.get("question", "")
    try:
        if "file" not in request.FILES:
            raise Refusal(gettext("Choose a file first."))
        file = attachments.attach(request.user, enrolment, key, request.FILES.getlist("file")[0])
    except Refusal as refusal:
        if request.user.is_student:
            return refused(refusal)
        raise
    return _files_now(request, file)


@require_POST
def detach(request: SignedInRequest, pk: UUID) -> HttpResponse:
    file = _visible_file(request, pk)
    try:
        attachments.detach(request.user, file)
    except Refusal as refusal:
        if request.user.is_student:
            return refused(refusal)
        raise
    return _files_now(request, file)


def _visible_file(request: SignedInRequest, pk: UUID) -> Attachment:
    files = attachments.visible_to(request.user).select_related("application__enrolment")
    return get_object_or_404(files, pk=pk)


def _files_now(request: SignedInRequest, changed: Attachment) -> HttpResponse:
    """The student's form replaces its list in place. Staff use plain forms."""
    if not request.user.is_student:
        return back(request)
    files = changed.application.attachments.filter(question=changed.question, in_draft=True)
    return render(request, "questionnaires/_files.html", {"files": files, "editing": True})
