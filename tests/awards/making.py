from datetime import date

from apps.awards.approvals import approve
from apps.awards.models import Nominee, Programme, SubsidyMonth, Tier, Unit
from apps.awards.programmes import create_programme, save_split
from apps.awards.proposal import digest, propose
from apps.awards.subsidy.places import fill
from apps.campus.models import Enrolment, Student
from apps.committee.listing import write_decisions
from apps.committee.models import Listing


def enrol(campus, number, rank=None, **placement):
    placement = {"college": campus.science, **placement}
    student = Student.objects.create(number=number, name=f"Student {number}", **placement)
    enrolment = Enrolment.objects.create(round=campus.round, student=student, **placement)
    set_level(enrolment, rank)
    return enrolment


def set_level(enrolment, rank):
    write_decisions(
        [Listing(enrolment=enrolment, level=enrolment.round.levels.filter(rank=rank).first(), prompted=False)]
    )


def grant(campus, total, unit=Unit.PLACES):
    """¥4,500.10 for the highest level and ¥3,300 for the others, all of it given to Science."""
    low, _middle, high = campus.round.levels.all()
    tiers = [Tier(name="First", fen=450_010, level=high), Tier(name="Second", fen=330_000, level=low)]
    programme = Programme(round=campus.round, name="Grant", unit=unit, total=total)
    create_programme(campus.office, programme, tiers)
    save_split(campus.office, programme, total, {campus.science.pk: total, campus.arts.pk: 0, None: 0})
    return programme


def approve_all(campus, programme, chosen=()):
    return approve(campus.office, programme, digest(propose(programme)), chosen=[each.pk for each in chosen])


def lined_up(campus, enrolments, places):
    month = SubsidyMonth.objects.create(
        round=campus.round, first_day=date(2024, 11, 1), budget_fen=places * 12_000 + 50, fen=12_000,
        meals=60, cheapest_percent=20, term_days=30, meals_needed=60, regulars=100,
    )  # fmt: skip
    Nominee.objects.bulk_create(
        Nominee(
            month=month,
            enrolment=each,
            fen=month.fen,
            position=at,
            meals=70,
            price_fen=500,
            peers_price_fen=800,
        )
        for at, each in enumerate(enrolments, start=1)
    )
    fill(month)
    return month
