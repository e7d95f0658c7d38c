"""The office's round, as steps with the next one picked out."""

from dataclasses import dataclass

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext

from apps.accounts.models import Role, User
from apps.awards.models import Payment
from apps.campus.models import College, Round, SchoolClass, Status, Student
from apps.cards.holdings import holdings
from apps.committee.listing import rounds_with_complete_list
from apps.committee.models import Listing
from apps.outcomes.results import is_released, without_result
from apps.questionnaires.evidence import applications_in
from apps.questionnaires.versions import is_accepting
from apps.review.counts import Counts
from apps.review.queue import Queue
from apps.screening.report import changed_inputs
from apps.screening.services import latest_job


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    done: bool
    action: str
    href: str
    # The office may go on without it.
    optional: bool = False
    posts: bool = False


def steps(user: User, round: Round | None) -> list[Step]:
    evidence = [_round(round), _roster(), _staff(), _cards()]
    if round is None:
        return evidence
    queue = Queue(user, round)
    return [
        *evidence,
        _applications(round),
        _list(round),
        _run(queue),
        _review(queue),
        _results(round),
        _awards(round),
    ]


def next_step(steps: list[Step]) -> Step | None:
    for index, step in enumerate(steps):
        passed_over = step.optional and any(later.done for later in steps[index + 1 :])
        if not (step.done or passed_over):
            return step
    return None


def _upload(kind: str, round: Round | None = None) -> str:
    return reverse("tables:new", args=[kind], query={"round": round.name} if round else None)


def _round(round: Round | None) -> Step:
    title = gettext("Round")
    if round is None:
        detail = gettext("A round is one academic year's recognition. Make one to begin.")
        return Step(title, detail, False, gettext("Make a round"), reverse("campus:rounds"))
    detail = gettext("Levels: %(levels)s.") % {"levels": gettext(", ").join(map(str, round.levels.all()))}
    return Step(title, detail, True, gettext("Edit the round"), round.get_absolute_url())


def _roster() -> Step:
    count = Student.objects.filter(status=Status.ENROLLED).count()
    if count:
        detail = gettext("Students enrolled: %(count)s.") % {"count": intcomma(count)}
    else:
        detail = gettext("Who is enrolled. Only the student number is required.")
    return Step(gettext("Roster"), detail, bool(count), gettext("Upload the roster"), _upload("roster"))


def _staff() -> Step:
    staff = User.objects.filter(is_active=True, role__in=[Role.COUNSELLOR, Role.COLLEGE])
    if not (count := staff.count()):
        detail = gettext("Counsellors and their classes. Until then, the office reviews everyone.")
        return Step(
            gettext("Staff"), detail, False, gettext("Upload the staff"), _upload("staff"), optional=True
        )
    covered = Q(college__in=College.objects.filter(staff__in=staff))
    covered |= Q(school_class__in=SchoolClass.objects.filter(counsellors__in=staff))
    alone = Student.objects.filter(status=Status.ENROLLED).exclude(covered).count()
    detail = gettext("Staff: %(staff)s. Students whom only the office can see: %(alone)s.")
    detail %= {"staff": intcomma(count), "alone": intcomma(alone)}
    return Step(gettext("Staff"), detail, True, gettext("Manage the staff"), reverse("campus:people"))


def _cards() -> Step:
    held = holdings()
    if held.files:
        detail = gettext("Transactions: %(rows)s, from %(first)s to %(last)s.")
        detail %= {"rows": intcomma(held.rows), "first": held.first_day, "last": held.last_day}
    else:
        detail = gettext("The card centre's export, as it comes. A year of it works best.")
    action = gettext("Upload card data")
    return Step(gettext("Card data"), detail, bool(held.files), action, _upload("cards"), optional=True)


def _applications(round: Round) -> Step:
    count = applications_in(round).count()
    if count or is_accepting(round):
        detail, action = (
            gettext("Submitted: %(count)s.") % {"count": intcomma(count)},
            gettext("See progress"),
        )
    else:
        detail = gettext("Let students apply on their phones, or import answers collected elsewhere.")
        action = gettext("Set up applications")
    page = reverse("questionnaires:progress", query={"round": round.pk})
    return Step(gettext("Applications"), detail, bool(count), action, page, optional=True)


def _list(round: Round) -> Step:
    latest = rounds_with_complete_list(round).first()
    if latest:
        listed = Listing.objects.filter(level__round=latest).count()
        detail = gettext("Students on the list of %(round)s: %(count)s.") % {
            "round": latest,
            "count": intcomma(listed),
        }
    else:
        detail = gettext("This year's or last year's. Without one, a simple rule orders the students.")
    upload = _upload("committee", round)
    return Step(
        gettext("The committee's list"), detail, bool(latest), gettext("Upload a list"), upload, optional=True
    )


def _run(queue: Queue) -> Step:
    title, round, run = gettext("Screening"), queue.round, queue.run
    page = reverse("screening:index", query={"round": round.pk})
    start = reverse("screening:start", args=[round.pk])
    job = latest_job(round)
    if job and job.is_active:
        return Step(title, gettext("A run is under way."), False, gettext("Watch it"), page)
    if run is None:
        detail = gettext("Compares each student with those on the list, and fills the queues.")
        return Step(title, detail, False, gettext("Screen this round"), start, posts=True)
    # Decisions change the list all day; that alone is no reason to screen again.
    if round.is_open and changed_inputs(run, skip=["list"]):
        detail = gettext("The data or the options have changed since the last run.")
        return Step(title, detail, False, gettext("Screen again"), start, posts=True)
    detail = gettext("Screened: %(scored)s of %(students)s.")
    detail %= {name: intcomma(run.report[name]) for name in ("scored", "students")}
    return Step(title, detail, True, gettext("Read the report"), page)


def _review(queue: Queue) -> Step:
    flags, cases = Counts(queue).still_to_see, without_result(queue.round).count()
    if queue.run or cases:
        detail = gettext(
            "Applicants without a result: %(cases)s. Flagged students still to be seen: %(flags)s."
        )
        detail %= {"cases": intcomma(cases), "flags": intcomma(flags)}
    else:
        detail = gettext("Counsellors see their flagged students beside the list, and decide.")
    page = reverse("review:board", query={"round": queue.round.pk})
    return Step(
        gettext("Review"), detail, bool(queue.run) and not (cases or flags), gettext("Go to review"), page
    )


def _results(round: Round) -> Step:
    released = is_released(round)
    if released:
        detail = gettext("Students can see their own results, and appeal.")
    else:
        detail = gettext("Students see no result until the office releases them or posts a notice.")
    page = reverse("outcomes:index", query={"round": round.pk})
    return Step(gettext("Results and notice"), detail, released, gettext("Go to results"), page)


def _awards(round: Round) -> Step:
    page = reverse("awards:index", query={"round": round.pk})
    detail = gettext("Grants given from the decided levels, within each college's share.")
    paid = Payment.objects.filter(programme__round=round).exists()
    return Step(gettext("Awards"), detail, paid, gettext("Go to awards"), page, optional=True)
