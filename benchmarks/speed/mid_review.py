"""A campus halfway through review, written straight to the database. Only its shape matters, not its values.

A class has 40 students, a counsellor 200 and a college 1,000, so a larger campus has more of each.
"""

from random import Random

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.campus.models import College, Enrolment, Round, SchoolClass, Student
from apps.campus.rounds import create_round
from apps.committee.models import CommitteeList, Listing
from apps.questionnaires.models import Application, Status
from apps.questionnaires.versions import open_applications
from apps.review.models import Decision, FlagClosure, Outcome, Progress
from apps.screening.inputs import current_versions
from apps.screening.models import RaisedFlag, Result, Run
from hardship.vocabulary import Flag

CLASS, CLASSES_A_COUNSELLOR, CLASSES_A_COLLEGE = 40, 5, 25
# Stands for the findings and answers that pages skip over, which make rows as wide as real ones.
BULK = {f"unused_{number}": "x" * 20 for number in range(30)}


@transaction.atomic
def build(students: int) -> None:
    random = Random(1)
    office = User.objects.create(username=Role.OFFICE, role=Role.OFFICE)
    _roster(students)
    last = create_round(office, "2023-2024")
    level = last.levels.first()
    Listing.objects.bulk_create(
        Listing(enrolment=each, level=level) for each in last.enrolments.all() if random.random() < 0.2
    )
    CommitteeList.objects.update_or_create(round=last, defaults={"imported": True})
    round = create_round(office, "2024-2025", planned=True)
    open_applications(office, round)
    ids = list(round.enrolments.order_by("pk").values_list("pk", flat=True))
    applicants = sorted(random.sample(ids, students * 30 // 100))
    _applications(round, applicants, random)
    _decisions(office, round, random.sample(applicants, len(applicants) * 3 // 4))
    _run(office, round, ids, set(applicants), random)
    _student(round)


def _roster(students: int) -> None:
    count = students // CLASS
    colleges = [College.objects.create(name=f"College {n}") for n in range(0, count, CLASSES_A_COLLEGE)]
    classes = SchoolClass.objects.bulk_create(
        SchoolClass(college=colleges[n // CLASSES_A_COLLEGE], name=f"Class {n}") for n in range(count)
    )
    for n, college in enumerate(colleges):
        college.staff.add(User.objects.create(username=f"college{n}", role=Role.COLLEGE))
    for n in range(0, count, CLASSES_A_COUNSELLOR):
        counsellor = User.objects.create(username=f"counsellor{n}", role=Role.COUNSELLOR)
        counsellor.classes.set(classes[n : n + CLASSES_A_COUNSELLOR])
    Student.objects.bulk_create(
        Student(
            number=str(2023000000 + n),
            name=f"Student {n:05}",
            college=classes[n // CLASS].college,
            school_class=classes[n // CLASS],
            entry_year=2023,
        )
        for n in range(students)
    )


def _applications(round: Round, applicants: list[int], random: Random) -> None:
    version, now = round.form_versions.get(), timezone.now()
    Application.objects.bulk_create(
        Application(
            enrolment_id=pk,
            version=version,
            status=Status.SUBMITTED,
            submitted_at=now,
            answers=BULK | ({"special_groups": ["orphan"]} if random.random() < 0.15 else {}),
        )
        for pk in applicants
    )


def _decisions(office: User, round: Round, cases: list[int]) -> None:
    """A third have passed one stage, a third two, and a third all three."""
    level, passed = round.levels.first(), {pk: n % 3 + 1 for n, pk in enumerate(cases)}
    Progress.objects.bulk_create(
        Progress(enrolment_id=pk, stage=stage + 1 if stage < 3 else None, agreed_rank=1)
        for pk, stage in passed.items()
    )
    given = {"outcome": Outcome.LEVEL, "level": level, "prompted": False, "actor": office}
    Decision.objects.bulk_create(
        Decision(
            enrolment_id=pk, version=n, stage=n + 1, goes_to=n + 2 if n < 2 else None, final=n == 2, **given
        )
        for pk, stage in passed.items()
        for n in range(stage)
    )
    Listing.objects.bulk_create(
        Listing(enrolment_id=pk, level=level, decided=True) for pk, stage in passed.items() if stage == 3
    )


def _run(office: User, round: Round, ids: list[int], applicants: set[int], random: Random) -> None:
    """It flags 7% of the students, and a third of the flags outside review have been answered."""
    report = {"scored": len(ids), "students": len(ids)}
    run = Run.objects.create(
        round=round, settings={}, inputs=current_versions(round), report=report, peers={}
    )
    ranks = random.sample(range(1, len(ids) + 1), len(ids))
    results = Result.objects.bulk_create(
        Result(
            run=run,
            enrolment_id=pk,
            assessed=True,
            listed_rank=0,
            suggested_rank=rank % 4,
            need=1 - rank / len(ids),
            rank=rank,
            pool="answers" if pk in applicants else "cards",
            stand_ins=BULK,
        )
        for pk, rank in zip(ids, ranks, strict=True)
    )
    flagged = random.sample(results, len(ids) * 7 // 100)
    RaisedFlag.objects.bulk_create(RaisedFlag.on(each, Flag.OVERLOOKED) for each in flagged)
    answers = Decision.objects.bulk_create(
        Decision(
            enrolment_id=each.enrolment_id, version=0, outcome=Outcome.INVITE, prompted=True, actor=office
        )
        for each in flagged[::3]
        if each.enrolment_id not in applicants
    )
    FlagClosure.objects.bulk_create(
        FlagClosure(decision=each, flag=Flag.OVERLOOKED, confirmed=True) for each in answers
    )


def _student(round: Round) -> None:
    own = Enrolment.objects.filter(round=round, application=None).earliest("pk")
    own.student.user = User.objects.create(username=Role.STUDENT, role=Role.STUDENT)
    own.student.save()
    Application.objects.create(enrolment=own, version=round.form_versions.get(), consented_at=timezone.now())
