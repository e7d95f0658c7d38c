import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Role, User
from apps.accounts.services import issue_password, save_account
from apps.campus.models import Round, Student
from apps.campus.rounds import academic_year, round_named
from apps.campus.students import account_for
from apps.jobs.terminal import wait_for
from apps.portal.demo import awards, insights, outcomes, review
from apps.portal.simulator import write_campus
from apps.questionnaires.versions import open_applications
from apps.review.queue import Queue
from apps.screening.services import start_run
from apps.tables.services import import_file

ADMIN = "office"
IMPORTS = ("roster", "staff", "card-numbers", "cards", "grades", "committee", "answers", "special-groups")


def is_built() -> bool:
    return User.objects.filter(username=ADMIN).exists()


def build(students: int, say: Callable[[str], None]) -> None:
    operator = User.operator()
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as folder:
        say(gettext("Simulating a campus of %(count)s students…") % {"count": f"{students:,}"})
        files = write_campus(Path(folder), students, year=academic_year())
        shutil.copytree(files.samples.folder, settings.DATA_DIR / "samples", dirs_exist_ok=True)
        say(gettext("Importing its files…"))
        for kind in IMPORTS:
            path = getattr(files, kind.replace("-", "_"))
            import_file(operator, kind, path, round_name=files.round_name)
    round = round_named(files.round_name)
    open_applications(operator, round)
    say(gettext("Screening…"))
    wait_for(start_run(operator, round))
    say(gettext("Putting the round into mid-flight…"))
    for part in (review, outcomes, awards, insights):
        part.populate(operator, round)
    # Last, so that it marks a demo that was built to the end.
    save_account(operator, User(username=ADMIN, name=gettext("Aid office"), role=Role.OFFICE))


def sign_ins() -> list[tuple[User, str]]:
    """An admin, a busy counsellor, their college and one of their students: new passwords."""
    operator, round = User.operator(), Round.objects.earliest("pk")
    counsellors = User.objects.filter(role=Role.COUNSELLOR, is_active=True)
    queues = sorted((Queue(each, round) for each in counsellors), key=lambda queue: -queue.count("todo"))
    users = [User.objects.get(username=ADMIN)]
    if queue := max(
        queues, key=lambda queue: _yet_to_apply(queue).filter(awards__gt=0).exists(), default=None
    ):
        users += User.objects.filter(role=Role.COLLEGE, colleges__classes__counsellors=queue.user)[:1]
        users.append(queue.user)
        student = _yet_to_apply(queue).order_by("-awards", "pk").first()
        users += [account_for(operator, student)] if student else []
    return [(user, issue_password(operator, user, temporary=False)) for user in users]


def _yet_to_apply(queue: Queue) -> QuerySet[Any]:
    """Students who have the form to fill in. One with `awards` also has something to see."""
    students = Student.objects.filter(enrolments__in=queue.ids("all").filter(application=None).order_by())
    return students.annotate(awards=Count("enrolments__awards"))
