from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from django.utils import timezone

from apps.accounts.refusal import Refusal
from apps.awards.models import Nominee, NomineeState, Payment, SubsidyMonth
from apps.awards.payments import payment_table
from apps.awards.subsidy.services import Rule, decide, pay_month, set_opt_out, start_month
from apps.awards.waiting import waiting_for
from apps.campus.models import Status, Student
from apps.campus.students import set_card_consent
from apps.cards.behaviour import behaviour_of
from apps.cards.spending import spending_of
from apps.jobs.work import perform
from hardship.subsidy import shortlist
from hardship.vocabulary import MealHours
from tests.awards.making import enrol, lined_up
from tests.cards.exports import export
from tests.tables.importing import run_import

NOVEMBER = [date(2024, 11, 1) + timedelta(days=at) for at in range(30)]
OCTOBER = [day - timedelta(days=30) for day in NOVEMBER]
PRICES = {f"n{at:02}": 6 + at / 4 for at in range(24)}


def meals(prices, days, hours=(12, 18), place="第一食堂"):
    return [
        f"{number},{day} {hour}:00,消费,{price:.2f},{place}"
        for number, price in prices.items()
        for day in days
        for hour in hours
    ]


def load(campus, rows):
    run_import(campus.office, "cards", export(*rows))


@pytest.fixture
def work_out(campus):
    for number in PRICES:
        enrol(campus, number)

    def run(places=2, **options):
        job = start_month(campus.office, campus.round, NOVEMBER[0], Rule(places * 12_000), **options)
        perform(job.pk)
        job.refresh_from_db()
        return job.error

    return run


def states():
    return list(Nominee.objects.order_by("position").values_list("enrolment__student__number", "state"))


def mark(actor, number, state):
    nominee = Nominee.objects.get(enrolment__student__number=number)
    decide(actor, nominee.month, [nominee.pk], state)


def diners(**groups):
    rows = {
        f"{name}{at}": (count, price + at, count * (price + at))
        for name, (count, price) in groups.items()
        for at in range(100)
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["meals", "price", "spend"])


def test_students_are_compared_with_those_who_ate_as_many_meals():
    listed = shortlist(diners(twice=(60, 900), thrice=(90, 500)), 0.02)
    assert set(listed.index) == {"twice0", "twice1", "thrice0", "thrice1"}


def test_sexes_are_compared_together_unless_asked():
    table = diners(f=(60, 500), m=(60, 900))
    assert list(shortlist(table, 0.01).index) == ["f0", "f1"]
    sexes = {number: number[0] for number in table.index} | {"f1": ""}
    assert set(shortlist(table, 0.01, sexes).index) == {"f0", "f1", "m0"}


def test_only_willing_regulars_who_spend_little_in_all_are_listed(campus, work_out):
    for number in ("dieter", "shopper", "patient", "declined"):
        enrol(campus, number)
    Student.objects.filter(number="declined").update(declined_cards=True)
    set_opt_out(campus.student, opted_out=True)
    rows = meals(PRICES | {"shopper": 4, "patient": 5, "declined": 3, "S1": 3}, NOVEMBER)
    rows += meals({"dieter": 2}, NOVEMBER, hours=(8, 12))
    rows += meals({"shopper": 30}, NOVEMBER, [21], "超市") + meals({"patient": 30}, NOVEMBER, [9], "校医院")
    load(campus, rows)
    assert work_out() == ""
    assert states() == [("patient", "proposed"), ("n00", "proposed"), ("n01", "in_line"), ("n02", "in_line")]
    assert Nominee.objects.values_list("meals", "price_fen").get(position=1) == (60, 500)


def test_an_unfinished_export_is_refused_and_a_short_month_asks_for_fewer_meals(campus, work_out):
    assert "no card transactions" in work_out()
    load(campus, meals(PRICES, NOVEMBER[:20]))
    assert "nothing for 10 of this month's days, from 2024-11-21" in work_out()
    assert work_out(accept_gaps=True) == ""
    assert SubsidyMonth.objects.values_list("term_days", "meals_needed").get() == (20, 40)


def test_a_vacation_month_is_refused(campus, work_out):
    load(campus, meals(PRICES, OCTOBER) + meals({"n00": 6, "n01": 7}, NOVEMBER))
    assert "vacation month" in work_out(accept_gaps=True)


def test_a_missing_canteen_is_noticed(campus, work_out):
    load(campus, meals(PRICES, OCTOBER + NOVEMBER, [12]) + meals(PRICES, OCTOBER, [18], "第二食堂"))
    assert "50% of the previous month's sales" in work_out()


def test_working_out_again_keeps_what_people_said_until_it_is_paid(campus, work_out):
    load(campus, meals(PRICES, NOVEMBER))
    work_out()
    mark(campus.office, "n00", NomineeState.STRUCK), mark(campus.office, "n01", NomineeState.CONFIRMED)
    assert work_out(places=3) == ""
    assert [state for _number, state in states()] == [
        "struck",
        "confirmed",
        "proposed",
        "proposed",
        "in_line",
    ]
    pay_month(campus.office, SubsidyMonth.objects.get())
    with pytest.raises(Refusal, match="has a payment file"):
        work_out()
    with pytest.raises(Refusal, match="not over yet"):
        start_month(campus.office, campus.round, timezone.localdate(), Rule(12_000))


def test_counsellors_decide_on_their_own_students_and_a_struck_place_passes_on(campus, browse):
    month = lined_up(campus, [campus.own, campus.other, campus.classless], 1)
    url = month.get_absolute_url()
    assert "Student S" not in browse(campus.outsider).get(url).text
    assert [each.count for each in waiting_for(campus.counsellor, campus.round)] == [1]
    with pytest.raises(PermissionDenied):
        mark(campus.outsider, "S1", NomineeState.STRUCK)
    with pytest.raises(Refusal, match="just changed"):
        mark(campus.outsider, "S3", NomineeState.CONFIRMED)
    browse(campus.counsellor).post(url, {"strike": campus.own.nominees.get().pk})
    assert states() == [("S1", "struck"), ("S3", "proposed"), ("S2", "in_line")]
    assert campus.outsider.notifications.get().href == url
    [row] = browse(campus.outsider).get(reverse("awards:subsidy")).context["months"]
    assert (row.to_confirm, row.confirmed) == (1, 0)
    mark(campus.counsellor, "S1", NomineeState.IN_LINE)
    assert states() == [("S1", "in_line"), ("S3", "proposed"), ("S2", "in_line")]


def test_only_the_confirmed_are_paid_and_a_leaver_gives_way(campus):
    month = lined_up(campus, [campus.own, campus.other, campus.classless], 2)
    mark(campus.office, "S1", NomineeState.CONFIRMED), mark(campus.office, "S3", NomineeState.CONFIRMED)
    Student.objects.filter(number="S3").update(status=Status.LEFT)
    assert [row[0] for row in payment_table(campus.office, pay_month(campus.office, month)).rows] == ["S1"]
    mark(campus.office, "S2", NomineeState.CONFIRMED)
    assert [row[0] for row in payment_table(campus.office, pay_month(campus.office, month)).rows] == ["S2"]


@pytest.mark.parametrize(
    "withdraw",
    [lambda user: set_opt_out(user, opted_out=True), lambda user: set_card_consent(user, declined=True)],
)
@pytest.mark.parametrize("paid", [False, True])
def test_withdrawing_erases_the_figures_at_once(campus, browse, withdraw, paid):
    month = lined_up(campus, [campus.own, campus.other], 1)
    mark(campus.counsellor, "S1", NomineeState.CONFIRMED)
    if paid:
        pay_month(campus.office, month)
    withdraw(campus.student)
    assert (
        list(campus.own.nominees.values_list("meals", "price_fen", "payee_number"))
        == [(None, None, "S1")] * paid
    )
    assert campus.other.nominees.get().state == ("in_line" if paid else "proposed")
    assert "Student S1" not in browse(campus.counsellor).get(month.get_absolute_url()).text


@pytest.mark.parametrize("booked", ["充值,120", "退款,120", "消费,-120", "补助,120", "充值,240"])
def test_its_credits_are_no_behaviour_however_they_are_booked(campus, booked):
    def figures():
        return behaviour_of(["S1", "S2"], (OCTOBER[0], date(2025, 3, 1)), MealHours()).figures

    for first_day in (OCTOBER[0].replace(day=1), date(2024, 9, 1)):
        month = lined_up(campus, [campus.own], 1)
        month.nominees.update(state=NomineeState.CONFIRMED)
        pay_month(campus.office, month)
        SubsidyMonth.objects.filter(pk=month.pk).update(first_day=first_day)
    Payment.objects.update(made_at="2024-11-10T04:00Z")
    top_ups = [
        "S1,2024-11-02 09:00,充值,120,",
        "S1,2024-11-20 09:00,充值,50,",
        "S2,2024-11-20 09:00,充值,120,",
    ]
    load(campus, meals({"S1": 5.5, "S2": 5.5}, NOVEMBER) + top_ups)
    before = figures()
    np.testing.assert_array_equal(before["topup_size"], [85, 120])
    load(campus, [f"S1,2024-11-15 09:00,{booked},", *meals({"S1": 5.5}, NOVEMBER[14:15])])
    pd.testing.assert_frame_equal(figures(), before)


def test_a_refunded_purchase_is_no_credit_though_the_amounts_match(campus):
    month = lined_up(campus, [campus.own], 1)
    month.nominees.update(state=NomineeState.CONFIRMED)
    pay_month(campus.office, month)
    Payment.objects.update(made_at="2024-11-10T04:00Z")
    returned = ["S1,2024-11-20 09:00,消费,120,超市", "S1,2024-11-21 09:00,退款,120,超市"]
    load(campus, [*meals({"S1": 5.5, "S2": 5.5}, NOVEMBER), *returned, "S1,2024-11-22 09:00,退款,120,"])
    figures = spending_of(["S1", "S2"], (NOVEMBER[0], NOVEMBER[-1]), MealHours())
    assert [each.spend for each in figures.values()] == [330, 330]
