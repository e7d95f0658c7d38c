import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import AuditEntry
from apps.campus.models import Enrolment, Student
from apps.review.models import Decision
from apps.review.stages import default_stages, save_stages
from tests.api.calling import program_of
from tests.review.acting import give
from tests.runs import publish
from tests.tables.importing import run_import


def numbers(client, url, **query):
    rows = client.get(url, query).json()["results"]
    return [row.get("enrolment", row)["number"] for row in rows]


def decide(client, enrolment, seen=None, **fields):
    seen = seen or client.get(f"/api/cases/{enrolment.pk}/").json()["seen"]
    body = {"seen": seen, "outcome": "level", "reason": "Spoke to the family.", **fields}
    return client.post(f"/api/cases/{enrolment.pk}/decisions/", body)


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("office", {"S1", "S2", "S3"}),
        ("college_staff", {"S1", "S2"}),
        ("counsellor", {"S1"}),
        ("outsider", {"S3"}),
    ],
)
def test_lists_hold_only_ones_own_students(screened, who, expected):
    client, round = program_of(getattr(screened, who)), f"/api/rounds/{screened.round.pk}"
    for url in ("/api/enrolments/", f"{round}/cases/", f"{round}/results/"):
        assert set(numbers(client, url)) == expected
        assert set(numbers(client, url, college=screened.science.pk)) == expected - {"S3"}
        assert set(numbers(client, url, search="s1")) == expected & {"S1"}


def test_results_are_ranked_paged_and_filtered(screened):
    client, url = program_of(screened.office), f"/api/rounds/{screened.round.pk}/results/"
    first = client.get(url, {"page_size": 2}).json()
    assert (first["count"], numbers(client, url, page_size=2, page=2)) == (3, ["S2"])
    top = first["results"][0]
    assert (top["findings"]["need"], top["findings"]["rank"], top["suggested_level"]) == (0.8, 1, 3)
    assert top["flags"] == [{"key": "overlooked", "state": "open"}]
    assert "6.10" in top["reasons"][0]["text"]
    assert numbers(client, url, show="listed") == ["S2"]
    assert "show" in client.get(url, {"show": "nothing"}).json()["problems"]


def test_case_views_and_results_are_logged(screened):
    client = program_of(screened.counsellor)
    client.get(f"/api/cases/{screened.own.pk}/")
    client.get(f"/api/rounds/{screened.round.pk}/results/")
    assert list(AuditEntry.objects.values_list("actor", "action", "subject_id", "detail")[:2]) == [
        (screened.counsellor.pk, "Exported results", str(screened.round.pk), {"rows": 1}),
        (screened.counsellor.pk, "Viewed a case", str(screened.own.pk), {}),
    ]


def test_a_case_goes_through_the_stages(staged):
    counsellor = program_of(staged.counsellor)
    for user in (staged.counsellor, staged.college_staff, staged.office):
        made = decide(program_of(user), staged.own, level=2)
        assert (made.status_code, made.json()["final"]) == (201, user.is_office)
    case = counsellor.get(f"/api/cases/{staged.own.pk}/").json()
    assert (case["committee_level"], case["is_decided"]) == (2, True)
    assert [(each["stage"], each["level"]) for each in case["history"]] == [(1, 2), (2, 2), (3, 2)]
    assert "level" not in case["outcomes"]
    late = decide(counsellor, staged.own, level=3)
    assert (late.status_code, late.json()["detail"]) == (409, "This case is with “Aid centre” now.")


def test_a_decision_on_a_stale_version_overwrites_nothing(screened):
    client = program_of(screened.counsellor)
    seen = client.get(f"/api/cases/{screened.own.pk}/").json()["seen"]
    give(screened.office, screened.own, 1)
    stale = decide(client, screened.own, seen, level=3)
    assert stale.status_code == 409
    assert "This case changed" in stale.json()["detail"]
    assert Decision.objects.get().rank == 1


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"level": 0}, 409),  # Lowering takes a ground.
        ({"level": 0, "ground": "improved"}, 201),
        ({}, 400),
        ({"level": 4}, 400),
        ({"level": 10**30}, 400),
        ({"level": 1, "outcome": "note"}, 400),
        ({"outcome": "note", "reason": "a\0b"}, 400),
        ({"outcome": "note"}, 201),
    ],
)
def test_the_rules_of_the_pages_hold(screened, fields, status):
    assert decide(program_of(screened.office), screened.classless, **fields).status_code == status
    assert Decision.objects.count() == (status == 201)


def test_suggestions_stay_hidden_until_one_has_given_a_level(screened):
    save_stages(screened.office, screened.round, default_stages(screened.round), hide_suggestions=True)
    client, results = program_of(screened.college_staff), f"/api/rounds/{screened.round.pk}/results/"

    def opinions():
        views = [
            client.get(f"/api/cases/{screened.own.pk}/").json(),
            *client.get(results, {"search": "S1"}).json()["results"],
        ]
        summary = client.get(results.replace("results", "cases"), {"search": "S1"}).json()["results"][0]
        assert summary.items() <= views[0].items()
        return {
            (
                each["suggested_level"],
                each["findings"]["need"],
                each["findings"]["rank"],
                len(each["reasons"]),
                each["flags"][0]["key"],
            )
            for each in views
        }

    assert opinions() == {(None, None, None, 0, "look")}
    assert numbers(client, results, show="overlooked") == []
    assert numbers(program_of(screened.office), results) == ["S1", "S2", "S3"]
    decide(client, screened.own, level=1)
    assert opinions() == {(2, 0.7, 2, 1, "overlooked")}


def test_queries_do_not_grow_with_the_page(screened):
    client, round = program_of(screened.office), screened.round
    lists = ["students", "enrolments", "rounds", "imports", "jobs", "runs"]
    lists += [f"rounds/{round.pk}/cases", f"rounds/{round.pk}/results"]

    def grow(prefix, count):
        for number in range(count):
            place = {"college": screened.science, "school_class": screened.physics}
            student = Student.objects.create(number=f"{prefix}{number}", **place)
            give(screened.office, Enrolment.objects.create(round=round, student=student, **place), 1)
        run_import(screened.office, "card-numbers", f"学号,卡号\nS1,90{count}\n")
        publish(round, {each: {"rank": 1, "flags": ["overlooked"]} for each in round.enrolments.all()})

    def queries(name):
        with CaptureQueriesContext(connection) as made:
            assert client.get(f"/api/{name}/").status_code == 200
        return len(made)

    queries("rounds")
    grow("A", 1)
    few = {name: queries(name) for name in lists}
    grow("B", 8)
    assert {name: queries(name) for name in lists} == few
