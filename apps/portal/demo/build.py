import shutil
from collections.abc import Callable
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db.models import Count
from django.utils.translation import gettext

from apps.accounts.models import Role, User
from apps.accounts.services import issue_password, save_account
from apps.campus.models import Round, Student
from apps.campus.rounds import academic_year, round_named
from apps.campus.students import account_for
from apps.jobs.terminal import wait_for
from apps.portal.demo import awards, insights, outcomes, review
from apps.portal.simulator import write_campus
from apps.portal.simulator.academic_year import AUTUMN_BEGINS
from apps.questionnaires.versions import open_applications
from apps.review.queue import Queue
from apps.screening.services import start_run
from apps.tables.services import import_file

ADMIN = "office"
FEWEST_DAYS = 75
IMPORTS = ("roster", "staff", "card-numbers", "cards", "grades", "committee", "answers", "special-groups")


def is_built() -> bool:
    return User.objects.filter(username=ADMIN).exists()


def build(students: int, say: Callable[[str], None]) -> None:
    operator, year = User.operator(), academic_year()
    name = f"{year}-{year + 1}"
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder:
        say(gettext("Simulating a campus of %(count)s students…") % {"count": f"{students:,}"})
        files = write_campus(Path(folder), students, _days_of_cards(year))
        shutil.copytree(files.samples.folder, settings.DATA_DIR / "samples", dirs_exist_ok=True)
        say(gettext("Importing its files…"))
        for kind in IMPORTS:
            path = getattr(files, kind.replace("-", "_"))
            import_file(operator, kind, path, round_name=name)
    round = round_named(name)
    open_applications(operator, round)
    say(gettext("Screening…"))
    wait_for(start_run(operator, round))
    say(gettext("Putting the round into mid-flight…"))
    for part in (review, outcomes, awards, insights):
        part.populate(operator, round)
    # Last, so that it marks a demo that was built to the end.
    save_account(operator, User(username=ADMIN, name=gettext("Aid office"), role=Role.OFFICE))


def _days_of_cards(year: int) -> int:
    """The simulated roster is that of the academic year that holds most of these days.

    Early in the autumn there are too few to screen, so the round starts on last year's roster and cards.
    """
    elapsed = (date.today() - date(year, *AUTUMN_BEGINS)).days
    return min(365, 2 * elapsed - 1) if elapsed >= FEWEST_DAYS else 365


def sign_ins() -> list[tuple[User, str]]:
    """An admin, the counsellor with most to do, their college and one of their students: new passwords."""
    operator, round = User.operator(), Round.objects.earliest("pk")
    counsellors = User.objects.filter(role=Role.COUNSELLOR, is_active=True)
    queues = [Queue(counsellor, round) for counsellor in counsellors]
    users = [User.objects.get(username=ADMIN)]
    if busiest := max(queues, key=lambda queue: queue.count("todo"), default=None):
        users += User.objects.filter(role=Role.COLLEGE, colleges__classes__counsellors=busiest.user)[:1]
        users.append(busiest.user)
        yet_to_apply = busiest.ids("all").filter(application=None).order_by()
        # Best of all, one with an award to see, and the form still to fill in.
        students = Student.objects.filter(enrolments__in=yet_to_apply)
        student = students.annotate(awards=Count("enrolments__awards")).order_by("-awards", "pk").first()
        users += [account_for(operator, student)] if student else []
    return [(user, issue_password(operator, user, temporary=False)) for user in users]
