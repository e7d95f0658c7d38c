"""A campus halfway through review, written straight to the database. Only its shape matters, not its values.

A class has 40 students, a counsellor 200 and a college 1,000, so a larger campus has more of each.
"""

from random import Random
from typing import Any

from django.db import transaction
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.campus.models import College, Round, SchoolClass, Student
from apps.campus.rounds import create_round
from apps.committee.models import CommitteeList, Listing
from apps.jobs.terminal import wait_for
from apps.questionnaires.definition import Kind
from apps.questionnaires.models import Application, Status
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import open_applications
from apps.review.models import Decision, FlagClosure, Outcome, Progress
from apps.screening.inputs import current_versions, gather
from apps.screening.models import Result, Run
from apps.screening.saving import save_run
from apps.screening.services import start_run
from hardship.vocabulary import Flag

CLASS, CLASSES_A_COUNSELLOR, CLASSES_A_COLLEGE = 40, 5, 25
# Stands for the findings that pages skip over, which make rows as wide as real ones.
BULK = {f"unused_{number}": "x" * 20 for number in range(30)}


def build(students: int) -> None:
    random = Random(1)
    office = User.objects.create(username=Role.OFFICE, role=Role.OFFICE)
    _roster(students)
    report = _last_round(office, random)
    round = create_round(office, "2024-2025", planned=True)
    open_applications(office, round)
    ids = list(round.enrolments.order_by("pk").values_list("pk", flat=True))
    applicants = sorted(random.sample(ids, students * 30 // 100))
    _applications(round, applicants, random)
    _decisions(office, round, random.sample(applicants, len(applicants) * 3 // 4), random)
    _run(office, round, ids, set(applicants), report, random)


@transaction.atomic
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


def _last_round(office: User, random: Random) -> dict[str, Any]:
    """Really screened, on a few applications. Its report does for this round's run too."""
    last = create_round(office, "2023-2024")
    open_applications(office, last)
    ids, levels = list(last.enrolments.values_list("pk", flat=True)), list(last.levels.all())
    listed = random.sample(ids, len(ids) // 5)
    Listing.objects.bulk_create(Listing(enrolment_id=pk, level=random.choice(levels)) for pk in listed)
    CommitteeList.objects.update_or_create(round=last, defaults={"imported": True})
    _applications(last, sorted({*listed[:100], *ids[:100]}), random)
    wait_for(start_run(office, last))
    report: dict[str, Any] = last.runs.get().report
    return report


def _applications(round: Round, applicants: list[int], random: Random) -> None:
    version, now = round.form_versions.get(), timezone.now()
    Application.objects.bulk_create(
        Application(
            enrolment_id=pk,
            version=version,
            status=Status.SUBMITTED,
            submitted_at=now,
            answers=_answers(random),
        )
        for pk in applicants
    )


def _answers(random: Random) -> dict[str, Any]:
    answers: dict[str, Any] = {
        "national_id": str(random.randrange(10**17, 10**18)),
        "address": "某省某市某县某乡某村" * 3,
        "members": [{"name": "某某", "age": age, "income": 9000, "health": "good"} for age in (12, 48, 75)],
    }
    for key, question in SHIPPED_FORM.questions.items():
        if question.kind == Kind.CHOICE:
            answers[key] = random.choice(question.options).key
        elif question.kind == Kind.NUMBER:
            answers[key] = random.randint(1, min(int(question.most), 60_000))
    return answers | ({"special_groups": ["orphan"]} if random.random() < 0.15 else {})


def _decisions(office: User, round: Round, cases: list[int], random: Random) -> None:
    """A third have passed one stage, a third two, and a third all three."""
    levels, passed = list(round.levels.all()), {pk: n % 3 + 1 for n, pk in enumerate(cases)}
    level = {pk: random.choice(levels) for pk in cases}
    Progress.objects.bulk_create(
        Progress(enrolment_id=pk, stage=stage + 1 if stage < 3 else None, agreed_rank=level[pk].rank)
        for pk, stage in passed.items()
    )
    given = {"outcome": Outcome.LEVEL, "prompted": False, "actor": office}
    Decision.objects.bulk_create(
        Decision(
            enrolment_id=pk,
            level=level[pk],
            version=n,
            stage=n + 1,
            goes_to=n + 2 if n < 2 else None,
            final=n == 2,
            **given,
        )
        for pk, stage in passed.items()
        for n in range(stage)
    )
    Listing.objects.bulk_create(
        Listing(enrolment_id=pk, level=level[pk], decided=True) for pk, stage in passed.items() if stage == 3
    )


def _run(
    office: User, round: Round, ids: list[int], applicants: set[int], report: dict[str, Any], random: Random
) -> None:
    """It flags 7% of the students, and a third of the flags outside review have been answered."""
    settings = gather(round).kept_settings
    run = Run(round=round, settings=settings, inputs=current_versions(round), report=report, peers={})
    ranks = random.sample(range(1, len(ids) + 1), len(ids))
    results = [
        Result(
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
    ]
    flagged = random.sample(results, len(ids) * 7 // 100)
    flags = {each.enrolment_id: [Flag.OVERLOOKED] for each in flagged}
    save_run(run, [(each, flags.get(each.enrolment_id, [])) for each in results])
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
