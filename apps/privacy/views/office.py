from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.listing import search_text
from apps.campus.models import Student
from apps.campus.models.students import student_search
from apps.jobs.models import Job
from apps.privacy import services
from apps.privacy.copies import archive
from apps.privacy.due import Due
from apps.privacy.erasure.services import KIND, start_erasure, waiting_uploads
from apps.privacy.forms import BasisForm, ErasureForm, RetentionForm
from apps.privacy.models import LegalBasis, Retention
from apps.privacy.retention import PAUSE
from apps.privacy.views.own import zip_response

MATCHES_SHOWN = 10


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    form = RetentionForm(request.POST or None, instance=Retention.current())
    if form.is_valid():
        if form.has_changed():
            services.set_periods(request.user, form.instance)
        messages.success(request, gettext("The retention periods have been saved."))
        return redirect("privacy:index")
    job = Job.objects.filter(kind=KIND).first()
    due, text = Due.soon(), search_text(request)
    resumes = due.periods.changed_at and due.periods.changed_at + PAUSE
    context = {
        "form": form,
        "basis": LegalBasis.objects.first(),
        "due": due.everything(),
        "paused_until": resumes if resumes and resumes > timezone.now() else None,
        "matches": Student.objects.filter(student_search(text))[:MATCHES_SHOWN] if text else None,
        "job": job,
    }
    return render(request, "privacy/index.html", context)


@office_only
def basis(request: SignedInRequest) -> HttpResponse:
    recorded = LegalBasis.objects.values(*BasisForm.Meta.fields).first()
    form = BasisForm(request.POST or None, initial=dict(recorded or {}))
    if form.is_valid():
        services.record_basis(request.user, form.instance)
        messages.success(request, gettext("The legal basis has been recorded. Students can now read it."))
        return redirect("privacy:index" if recorded else "home")
    return render(request, "privacy/basis.html", {"form": form, "recorded": recorded})


@office_only
def student(request: SignedInRequest, pk: int) -> HttpResponse:
    student, uploads = get_object_or_404(Student, pk=pk), list(waiting_uploads().only("file_name"))
    form = ErasureForm(student, uploads, request.POST or None)
    if form.is_valid():
        start_erasure(request.user, student, discarding=[upload.pk for upload in uploads])
        return redirect("privacy:index")
    return render(request, "privacy/student.html", {"student": student, "form": form})


@require_POST
@office_only
def full_copy(request: SignedInRequest, pk: int) -> HttpResponse:
    content = archive.full_copy(request.user, get_object_or_404(Student, pk=pk))
    return zip_response(content, f"student-{pk}.zip")
