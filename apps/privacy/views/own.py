from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, only
from apps.accounts.models import Role
from apps.campus.models import Student
from apps.privacy.copies import archive
from apps.privacy.copies.readable import sections
from apps.privacy.models import LegalBasis, Retention


@only(Role.STUDENT)
def own(request: SignedInRequest) -> HttpResponse:
    student = get_object_or_404(Student, user=request.user)
    context = {
        "basis": LegalBasis.objects.first(),
        "periods": Retention.current(),
        "sections": sections(student, mask=True, private=True),
    }
    return render(request, "privacy/own.html", context)


@require_POST
@only(Role.STUDENT)
def download(request: SignedInRequest) -> HttpResponse:
    get_object_or_404(Student, user=request.user)
    return zip_response(archive.own_copy(request.user), "my-data.zip")


def zip_response(content: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, "application/zip", headers=headers)
