import pytest
from django.db import IntegrityError, connection, transaction
from django.template import Context, Template
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.refusal import Refusal
from apps.awards.approvals import add_by_hand, approve, keep, pass_over, revoke
from apps.awards.models import Award, Programme, Unit
from apps.awards.payments import pay_awards
from apps.awards.programmes import change_programme, copy_programmes, save_split
from apps.awards.proposal import digest, places_to_give, proportional_split, propose
from apps.awards.waiting import waiting_for
from apps.campus.models import Round, Status, Student
from apps.campus.rounds import create_round
from apps.outcomes.results import release
from apps.questionnaires.models import Application
from apps.questionnaires.versions import open_applications
from tests.awards.making import approve_all, enrol, grant, set_level


def standing(programme):
    line = next(each for each in propose(programme) if each.name == "Science")
    assert propose(programme, only=line.key) == [line]
    assert places_to_give(programme) == len(line.inside) + line.tied_places
    return [[each.number for each in group] for group in (line.inside, line.tied, line.outside)]


def by_hand(campus, programme, enrolment):
    return add_by_hand(campus.office, programme, enrolment, programme.tiers.last().pk, "Veteran")


def test_levels_then_points_set_the_order_and_a_person_settles_a_tie(campus):
    open_applications(campus.office, campus.round)
    enrol(campus, "top", 3), enrol(campus, "low", 1)
    students = {}
    for number, allowance in {"a": 1500, "b": 1000, "c": 1000, "d": 500}.items():
        students[number] = enrol(campus, number, 2)
        Application.objects.create(
            enrolment=students[number], version=campus.round.form_versions.first(), status="submitted",
            answers={"monthly_allowance": allowance},
        )  # fmt: skip
    programme = grant(campus, 3)
    assert standing(programme) == [["top", "d"], ["b", "c"], ["a", "low"]]
    with pytest.raises(Refusal, match="at most 1"):
        approve_all(campus, programme, [students["b"], students["c"]])
    with pytest.raises(Refusal, match="Nothing was approved"):
        approve_all(campus, programme, [students["a"]])
    assert approve_all(campus, programme) == 2
    assert standing(programme) == [[], ["b", "c"], ["a", "low"]]
    approve_all(campus, programme, [students["c"]])
    assert dict(Award.objects.values_list("enrolment__student__number", "fen")) == {
        "top": 450_010,
        "d": 330_000,
        "c": 330_000,
    }


def test_a_budget_is_exact_and_a_cheaper_tier_jumps_no_queue(campus):
    enrol(campus, "a", 3), enrol(campus, "b", 3), enrol(campus, "c", 1)
    programme = grant(campus, 900_019, Unit.FEN)
    assert standing(programme) == [[], ["a", "b"], ["c"]]
    save_split(campus.office, programme, 900_020, {campus.science.pk: 900_020})
    assert standing(programme) == [["a", "b"], [], ["c"]]


def test_students_with_no_college_have_a_share_and_leavers_none(campus):
    enrol(campus, "a", 1), enrol(campus, "b", 1, college=None), enrol(campus, "c", 1, college=None)
    enrol(campus, "gone", 3, status=Status.LEFT)
    programme = grant(campus, 3)
    shares = proportional_split(programme, 3)
    assert shares == {campus.science.pk: 1, campus.arts.pk: 0, None: 2}
    save_split(campus.office, programme, 3, shares)
    assert approve_all(campus, programme) == 3
    with pytest.raises(Refusal, match="already been awarded more"):
        save_split(campus.office, programme, 3, {None: 1})
    with pytest.raises(Refusal, match="more than the total"):
        save_split(campus.office, programme, 3, {campus.arts.pk: 1})


def test_a_level_that_changes_is_noticed_before_and_after_approval(campus):
    set_level(campus.own, 3), set_level(campus.classless, 1)
    programme = grant(campus, 2)
    seen = digest(propose(programme))
    set_level(campus.own, 2)
    with pytest.raises(Refusal, match="has changed"):
        approve(campus.office, programme, seen)
    approve_all(campus, programme)
    set_level(campus.own, None)
    assert [(each.label, each.count) for each in waiting_for(campus.office, campus.round)] == [
        ("Grant: awards to look at again", 1),
        ("Grant: approved, to pay", 1),
    ]
    assert pay_awards(campus.office, programme).awards.get().enrolment == campus.classless
    award = campus.own.awards.get()
    with pytest.raises(Refusal, match="just changed"):
        keep(campus.office, award, award.level_id)
    keep(campus.office, award, None)
    assert pay_awards(campus.office, programme).awards.get() == award


def test_a_veteran_needs_no_level_but_a_leaver_is_held_back(campus):
    programme = grant(campus, 1)
    award = by_hand(campus, programme, campus.own)
    set_level(campus.own, 1)
    assert list(Award.objects.payable()) == [award]
    with pytest.raises(Refusal, match="Too little is left"):
        by_hand(campus, programme, campus.classless)
    Student.objects.filter(enrolments=campus.own).update(status=Status.LEFT)
    assert (list(Award.objects.changed()), list(Award.objects.payable())) == ([award], [])


def test_revoking_frees_an_unpaid_place_only(campus):
    first, second, _third = enrol(campus, "a", 3), enrol(campus, "b", 2), enrol(campus, "c", 1)
    programme = grant(campus, 1)
    approve_all(campus, programme)
    revoke(campus.office, first.awards.get(), "Declined")
    assert standing(programme) == [["b"], [], ["c"]]
    pass_over(campus.office, programme, second, "Has another grant")
    assert standing(programme) == [["c"], [], []]
    award = by_hand(campus, programme, first)
    pay_awards(campus.office, programme)
    revoke(campus.office, award, "False papers")
    assert standing(programme) == [[], [], ["c"]]
    save_split(campus.office, programme, 5, {campus.science.pk: 5})
    with pytest.raises(Refusal, match="has been paid"):
        by_hand(campus, programme, first)


def test_the_database_refuses_an_overdraft_and_a_second_award(campus):
    programme = grant(campus, 1)
    by_hand(campus, programme, campus.own)
    with pytest.raises(IntegrityError), transaction.atomic():
        programme.quotas.update(used=2)
    with pytest.raises(IntegrityError), transaction.atomic():
        Award.objects.create(programme=programme, enrolment=campus.own, fen=1)


def test_a_payment_file_never_changes_and_the_next_holds_only_the_unpaid(campus, browse):
    set_level(campus.own, 3)
    programme, client = grant(campus, 2), browse(campus.office)
    approve_all(campus, programme)
    first = pay_awards(campus.office, programme)

    def download(payment):
        return client.get(reverse("awards:download", args=[payment.pk, "csv"])).content.decode()

    before = download(first)
    assert before.splitlines()[1:] == [f"S1,Student S1,4500.1,450010,2024-2025 Grant,P{first.pk}-S1"]
    with pytest.raises(Refusal, match="Nobody is waiting"):
        pay_awards(campus.office, programme)
    Student.objects.update(name="=Renamed")
    revoke(campus.office, campus.own.awards.get(), "Mistake")
    by_hand(campus, programme, campus.classless)
    [line] = download(pay_awards(campus.office, programme)).splitlines()[1:]
    assert line.startswith("S2,'=Renamed,3300,")
    assert download(first) == before


def test_an_awarded_tier_keeps_its_amount(campus):
    programme = grant(campus, 1)
    by_hand(campus, programme, campus.own)
    with pytest.raises(Refusal, match="“Second” has been awarded"):
        change_programme(campus.office, programme, [programme.tiers.first()], name="Grant", by_points=True)


def test_a_new_round_starts_from_the_last_and_a_closed_one_is_frozen(campus):
    old = grant(campus, 6)
    Round.objects.update(closed_at="2025-07-01T00:00Z")
    with pytest.raises(Refusal, match="closed"):
        by_hand(campus, old, campus.own)
    round = create_round(campus.office, "2025-2026")
    [new] = copy_programmes(campus.office, round)
    assert [(tier.fen, tier.level.round, tier.level.rank) for tier in new.tiers.all()] == [
        (450_010, round, 3),
        (330_000, round, 1),
    ]
    assert new.quotas.get(college=campus.science).share == 4
    assert copy_programmes(campus.office, round) == []


def test_the_pages_make_try_split_and_approve_a_programme(campus, browse):
    set_level(campus.own, 1), set_level(campus.other, 1)
    client, level = browse(campus.office), campus.round.levels.first()
    url, form = (
        reverse("awards:create", args=[campus.round.pk]),
        {"name": "Coats", "tier0": "One", "fen0": "0.29", "level0": level.pk},
    )
    assert "Give either places or a budget" in client.post(url, form).text
    client.post(url, form | {"budget": "0.29"})
    assert "already has a programme" in client.post(url, form | {"places": 1}).text
    programme = Programme.objects.get()
    assert client.get(programme.get_absolute_url(), {"total": "0.58"}).context["sums"]["inside"] == 2
    assert client.get(programme.get_absolute_url()).context["sums"]["inside"] == 1
    split = reverse("awards:split", args=[programme.pk])
    client.post(
        split, {field.name: field.value() for field in client.get(split, {"total": "0.58"}).context["form"]}
    )
    edit = reverse("awards:edit", args=[programme.pk])
    client.post(
        edit,
        {field.name: field.value() or "" for field in client.get(edit).context["form"]}
        | {"name": "Warm coats"},
    )
    seen = client.get(reverse("awards:college", args=[programme.pk, campus.arts.pk])).context["seen"]
    client.post(reverse("awards:approve", args=[programme.pk]), {"seen": seen, "only": campus.arts.pk})
    assert list(Award.objects.values_list("programme__name", "enrolment", "fen")) == [
        ("Warm coats", campus.other.pk, 29)
    ]
    listing = reverse("awards:awards", args=[programme.pk])
    assert [
        "Student S3" in browse(user).get(listing).text for user in (campus.outsider, campus.counsellor)
    ] == [True, False]


def test_a_student_sees_their_own_award_once_approved(campus):
    def shown(user, enrolment):
        tag = Template("{% load awards %}{% own_awards enrolment %}")
        return "¥3,300" in tag.render(Context({"user": user, "enrolment": enrolment, "csrf_token": "x"}))

    set_level(campus.own, 1), set_level(campus.classless, 1)
    programme = grant(campus, 2)
    release(campus.office, campus.round)
    campus.student.notifications.all().delete()
    assert not shown(campus.student, campus.own)
    approve_all(campus, programme)
    assert shown(campus.student, campus.own)
    assert not shown(campus.student, campus.classless)
    assert campus.student.notifications.count() == 1


def test_queries_do_not_grow_with_students(campus, browse):
    programme, client = grant(campus, 50), browse(campus.office)
    pages = [
        programme.get_absolute_url(),
        reverse("awards:awards", args=[programme.pk]),
        reverse("awards:college", args=[programme.pk, campus.science.pk]),
    ]

    def queries(numbers):
        for number in numbers:
            by_hand(campus, programme, enrol(campus, f"given{number}"))
            enrol(campus, f"listed{number}", 1, school_class=campus.physics)
        with CaptureQueriesContext(connection) as made:
            assert [client.get(page).status_code for page in pages] == [200] * 3
        return len(made)

    assert queries(range(1)) == queries(range(1, 9))
