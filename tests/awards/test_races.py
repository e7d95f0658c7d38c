"""Real threads, each with its own connection."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from apps.accounts.refusal import Refusal
from apps.awards.approvals import add_by_hand, approve, revoke
from apps.awards.models import Award, NomineeState, Payment, Programme, SubsidyMonth
from apps.awards.payments import pay_awards
from apps.awards.programmes import save_split
from apps.awards.proposal import digest, propose
from apps.awards.subsidy.services import decide, pay_month
from tests.awards.making import approve_all, enrol, grant, lined_up

pytestmark = pytest.mark.django_db(transaction=True)


def together(calls):
    """Whether each call went through. Anything but a refusal fails the test."""
    start = Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            call()
        except Refusal:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_approvals_and_a_cut_never_exceed_a_quota(campus):
    students = [enrol(campus, f"n{at}", 1) for at in range(8)]
    programme = grant(campus, 3)
    seen, tier, own = digest(propose(programme)), programme.tiers.first(), Programme.objects.get
    calls = [
        partial(approve, campus.office, own(), seen, chosen=[each.pk for each in students[at : at + 2]])
        for at in range(4)
    ]
    calls += [partial(add_by_hand, campus.office, own(), each, tier.pk, "Veteran") for each in students]
    together([*calls, partial(save_split, campus.office, own(), 2, {campus.science.pk: 2})])
    quota = programme.quotas.get(college=campus.science)
    assert Award.objects.count() == quota.used == quota.share == own().total


def test_one_student_is_awarded_once(campus):
    programme = grant(campus, 9)
    tier = programme.tiers.first()
    calls = [
        partial(add_by_hand, campus.office, Programme.objects.get(), campus.own, tier.pk, "Veteran")
        for _ in range(6)
    ]
    assert sum(together(calls)) == programme.quotas.get(college=campus.science).used == 1


def test_payments_and_revocations_pay_nobody_twice_and_keep_the_books(campus):
    for at in range(6):
        enrol(campus, f"n{at}", 1)
    programme = grant(campus, 6)
    approve_all(campus, programme)
    calls = [
        partial(revoke, campus.office, Award.objects.order_by("pk")[at // 2], "Declined") for at in range(6)
    ]
    done = together(calls + [partial(pay_awards, campus.office, Programme.objects.get()) for _ in range(4)])
    assert (sum(done[:6]), sum(done[6:])) == (3, 1)
    payment = Payment.objects.get()
    assert payment.count == payment.awards.count() == programme.quotas.get(college=campus.science).used
    assert payment.fen == 330_000 * payment.count


def test_striking_and_paying_keep_the_subsidy_within_its_budget(campus):
    month, own = lined_up(campus, [enrol(campus, f"n{at}") for at in range(12)], 4), SubsidyMonth.objects.get
    ids = list(month.nominees.order_by("position").values_list("pk", flat=True)[:4])
    decide(campus.office, month, ids, NomineeState.CONFIRMED)
    calls = [partial(decide, campus.office, own(), [pk], NomineeState.STRUCK) for pk in ids[:3]]
    together(calls + [partial(pay_month, campus.office, own()) for _ in range(4)])
    assert month.nominees.filter(state__in=["proposed", "confirmed"]).count() == 4
    assert (
        own().paid_fen
        == Payment.objects.get().fen
        == 12_000 * month.nominees.filter(state="confirmed").count()
    )
