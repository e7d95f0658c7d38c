"""Setting up a round's stages, and following their progress."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, office_only, staff_only
from apps.campus.current import current_round
from apps.campus.models import College, Round
from apps.review import overview
from apps.review.forms import StagesForm
from apps.review.stages import save_stages
from apps.review.views.filters import requested_queue
from apps.review.views.refusals import refusals_on


@office_only
def edit(request: SignedInRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, pk=pk)
    form = StagesForm(round, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            hidden = form.cleaned_data["hide_suggestions"]
            save_stages(request.user, round, form.stages(), hide_suggestions=hidden)
            messages.success(request, gettext("The stages have been saved."))
            return redirect("review:stages", pk)
    return render(request, "review/stages.html", {"round": round, "form": form})


@staff_only
def progress(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "review/progress.html")
    queue = requested_queue(request, round)[0]
    by_college = request.user.is_office and not queue.college
    lines, total = overview.lines(queue, "college" if by_college else "school_class")
    context = {
        "round": round,
        "queue": queue,
        "by_college": by_college,
        "college": College.objects.filter(pk=queue.college or 0).first(),
        "lines": lines,
        "total": total,
    }
    return render(request, "review/progress.html", context)
