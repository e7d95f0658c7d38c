from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, office_only
from apps.accounts.middleware import back
from apps.jobs import services
from apps.jobs.models import Job


@office_only
def index(request: SignedInRequest) -> HttpResponse:
    page = Paginator(Job.objects.select_related("actor"), 30).get_page(request.GET.get("page"))
    return render(request, "jobs/index.html", {"page": page})


@office_only
def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    response = render(request, "jobs/_bar.html", {"job": job})
    if not job.is_active:
        # Whichever page was watching now has something new to show.
        response["HX-Refresh"] = "true"
    return response


@require_POST
@office_only
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    services.cancel(request.user, get_object_or_404(Job, pk=pk))
    return back(request)


@require_POST
@office_only
def retry(request: SignedInRequest, pk: int) -> HttpResponse:
    services.retry(request.user, get_object_or_404(Job, pk=pk))
    return back(request)
