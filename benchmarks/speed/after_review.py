"""What follows review, added to `mid_review`: accounts, a notice, appeals, grants and a subsidy."""

from datetime import date

from django.conf import settings
from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from apps.accounts.models import AuditEntry, Role, User
from apps.awards.models import Nominee, NomineeState, SubsidyMonth
from apps.campus.models import Round, Student
from apps.insights.segments.survey import set_open
from apps.outcomes.models import Appeal, Kind
from apps.portal.demo import awards, outcomes
from apps.questionnaires.models import Application
from apps.review.models import Decision
from apps.tables.services import import_file


def build() -> None:
    office, round = User.objects.get(username=Role.OFFICE), Round.objects.all()[0]
    with transaction.atomic():
        _accounts(round)
        outcomes.populate(office, round)
        awards.populate(office, round)
        set_open(office, round, is_open=True)
        _appeals(round)
        _subsidy(round)
        _audit_log()
    path = settings.DATA_DIR / "tmp" / "card-numbers.csv"
    path.write_text("学号,卡号\n2023000000,1\n", encoding="utf-8")
    import_file(office, "card-numbers", path)


def _accounts(round: Round) -> None:
    """Everyone has one. `drafting` is filling in the form, and `recognised` has a level."""
    numbers = Student.objects.values_list("number", flat=True)
    User.objects.bulk_create(User(username=number, role=Role.STUDENT) for number in numbers)
    Student.objects.update(user=Subquery(User.objects.filter(username=OuterRef("number")).values("pk")))
    drafting = round.enrolments.filter(application=None).earliest("pk")
    recognised = round.enrolments.filter(listing__isnull=False).earliest("pk")
    for name, own in (("drafting", drafting), ("recognised", recognised)):
        User.objects.filter(student=own.student).update(username=name)
    version = round.form_versions.get()
    Application.objects.create(enrolment=drafting, version=version, consented_at=timezone.now())


def _appeals(round: Round) -> None:
    """From one in ten of those with a result."""
    decided = round.enrolments.filter(listing__isnull=False, appeals=None).values_list("pk", "student__user")
    Appeal.objects.bulk_create(
        Appeal(enrolment_id=pk, author_id=user, kind=Kind.APPEAL, text="x" * 200, due_on=timezone.localdate())
        for pk, user in list(decided)[::10]
    )


def _subsidy(round: Round) -> None:
    """Three months. In each, one student in ten meets the rule, and two in three of those have a place."""
    states = (NomineeState.PROPOSED, NomineeState.CONFIRMED, NomineeState.IN_LINE)
    ids = list(round.enrolments.values_list("pk", flat=True))[::10]
    rule = {
        "fen": 12_000,
        "budget_fen": 12_000 * (len(ids) - len(ids) // 3),
        "meals": 60,
        "cheapest_percent": 20,
    }
    facts = {"term_days": 30, "meals_needed": 60, "regulars": 5 * len(ids)}
    figures = {"fen": 12_000, "meals": 70, "price_fen": 600, "peers_price_fen": 860}
    for number in (10, 11, 12):
        month = SubsidyMonth.objects.create(round=round, first_day=date(2024, number, 1), **rule, **facts)
        Nominee.objects.bulk_create(
            Nominee(month=month, enrolment_id=pk, position=n + 1, state=states[n % 3], **figures)
            for n, pk in enumerate(ids)
        )


def _audit_log() -> None:
    AuditEntry.objects.bulk_create(
        AuditEntry(actor_id=actor, action=action, subject_type="campus.enrolment", subject_id=str(pk))
        for pk, actor in Decision.objects.values_list("enrolment", "actor")
        for action in ("Viewed a case", "Decided a level")
    )
