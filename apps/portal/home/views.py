"""One address, and a home page for each role."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Avg
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest, only
from apps.accounts.models import Role
from apps.campus.current import current_round
from apps.campus.models import Enrolment, Student
from apps.campus.students import set_card_consent
from apps.cards.holdings import holdings
from apps.outcomes.results import result_for_student
from apps.portal.home import checklist
from apps.portal.home.waiting import waiting_for
from apps.review.counts import Counts
from apps.review.flags import track_records
from apps.review.queue import Queue
from apps.screening.wording import FLAGS
from hardship.vocabulary import Flag

TODO_ROWS = 50


def home(request: SignedInRequest) -> HttpResponse:
    if request.user.is_student:
        return _student(request)
    return _office(request) if request.user.is_office else _reviewer(request)


@require_POST
@only(Role.STUDENT)
def card_consent(request: SignedInRequest) -> HttpResponse:
    declined = "allow" not in request.POST
    set_card_consent(request.user, declined=declined)
    if declined:
        messages.success(
            request, gettext("Your card use is no longer analysed, and its results have been erased.")
        )
    else:
        messages.success(request, gettext("Your card use will be analysed from the next screening."))
    return redirect("home")


def _office(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    steps = checklist.steps(request.user, round)
    context = {
        "round": round,
        "steps": steps,
        "next": checklist.next_step(steps),
        "held": holdings(),
        "waiting": waiting_for(request.user, round),
    }
    return render(request, "portal/office.html", context)


def _reviewer(request: SignedInRequest) -> HttpResponse:
    round = current_round(request)
    if round is None:
        return render(request, "portal/reviewer.html")
    queue = Queue(request.user, round)
    counts, records = Counts(queue), track_records()
    page = Paginator(list(queue.ids("todo")), TODO_ROWS).get_page(request.GET.get("page"))
    context = {
        "round": round,
        "queue": queue,
        "counts": counts,
        "page": page,
        "cases": queue.load(page),
        "waiting": waiting_for(request.user, round),
        "records": [(FLAGS[flag], records[flag]) for flag in FLAGS if counts[flag] and flag in records],
        "expected_share": queue.enrolments(Flag.OVERLOOKED).aggregate(share=Avg("result__need"))["share"],
    }
    return render(request, "portal/reviewer.html", context)


def _student(request: SignedInRequest) -> HttpResponse:
    own = Enrolment.objects.visible_to(request.user).select_related("round")
    enrolments = list(own.order_by("-round__year", "-round_id"))
    enrolment = enrolments[0] if enrolments else None
    student = Student.objects.filter(user=request.user).first()
    context = {
        "student": student,
        "enrolment": enrolment,
        # A result can be read and appealed while its round is open, even once the next has been made.
        "earlier": [each for each in enrolments[1:] if each.round.is_open and result_for_student(each)],
        "counsellors": student
        and student.school_class
        and student.school_class.counsellors.filter(is_active=True),
    }
    return render(request, "portal/student.html", context)
