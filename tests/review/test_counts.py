"""The short cuts that keep pages quick on a large campus."""

from itertools import cycle
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.campus.models import SchoolClass, Status, Student
from apps.campus.rounds import create_round
from apps.campus.students import update_open_rounds
from apps.questionnaires.models import Application
from apps.review.counts import Counts
from apps.review.models import Outcome, Stage
from apps.review.panes import pane_ids
from apps.review.queue import VIEWS, Queue
from apps.review.stages import save_stages
from tests.review.acting import act, apply, give
from tests.runs import give_level, publish

STAFF = ["counsellor", "college_staff", "office"]


def add_students(campus, count):
    """In the counsellor's class."""
    start, place = Student.objects.count(), {"college": campus.science, "school_class": campus.physics}
    added = Student.objects.bulk_create(Student(number=f"N{start + n}", **place) for n in range(count))
    update_open_rounds()
    return list(campus.round.enrolments.filter(student__in=added).order_by("pk"))


def declare_special_group(enrolment):
    apply(enrolment)
    Application.objects.filter(enrolment=enrolment).update(answers={"special_groups": ["orphan"]})


@pytest.fixture
def busy(staged):
    """Every kind of case, with a leaver, an earlier run and another round, none of which may be counted."""
    orphan, leaver, drafting, passed_on, later, agreed, unranked = add_students(staged, 7)
    declare_special_group(orphan)
    apply(drafting, "draft")
    for each in (leaver, passed_on, staged.other):
        apply(each)
    for each in (leaver, agreed):
        give_level(each, 1)
    flagged = {"rank": 1, "suggested_rank": 1, "flags": ["overlooked"]}
    findings = dict.fromkeys((leaver, later, staged.other), flagged)
    publish(staged.round, findings | {agreed: {"rank": 2, "suggested_rank": 1}, unranked: {}})
    give(staged.counsellor, passed_on, 1)
    act(staged.counsellor, later, Outcome.LATER)
    act(staged.outsider, staged.other, Outcome.STEP_ASIDE)
    staged.round.enrolments.filter(pk=leaver.pk).update(status=Status.LEFT)
    earlier = create_round(staged.office, "2023-2024")
    for each in earlier.enrolments.all():
        declare_special_group(each)
    give_level(each, 1)
    publish(earlier, {each: flagged})
    return staged


def test_the_whole_campus_is_counted(busy):
    queue = Queue(busy.office, busy.round)
    assert {view: count for view, count in Counts(queue).items() if count} == {
        "all": 9,
        "waiting": 1,
        "applied": 3,
        "listed": 2,
        "agreed": 1,
        "unknown": 6,
        "flagged": 3,
        "overlooked": 2,
        "special_group": 1,
        "todo": 2,
        "later": 1,
    }
    assert Counts(queue).still_to_see == 3


@pytest.mark.parametrize("hidden", [False, True])
def test_each_count_is_the_length_of_its_list(busy, hidden):
    busy.round.hide_suggestions = hidden
    for name in STAFF:
        queue = Queue(getattr(busy, name), busy.round)
        assert Counts(queue) == {view: len(queue.ids(view)) for view in VIEWS}, name


@pytest.mark.parametrize("numbers", [[1, 2, 3], [1], [2, 3], [3]])
def test_the_whole_campus_lists_what_its_colleges_do(busy, numbers):
    save_stages(busy.office, busy.round, [Stage(number=number) for number in numbers])
    whole = Queue(busy.office, busy.round)
    parts = [Queue(busy.office, busy.round, college.pk) for college in (busy.science, busy.arts)]
    for view in VIEWS:
        assert sorted(whole.ids(view)) == sorted(pk for part in parts for pk in part.ids(view)), view


@pytest.mark.parametrize("aside", [False, True])
def test_the_office_gets_what_staffed_colleges_cannot_take(busy, aside):
    busy.arts.staff.add(busy.college_staff)
    arrived, placeless = add_students(busy, 2)
    for each in (arrived, placeless):
        apply(each)
    give(busy.counsellor, arrived, 1)
    give(busy.college_staff, arrived, 1)
    busy.round.enrolments.filter(pk=placeless.pk).update(college=None, school_class=None)
    if aside:
        act(busy.college_staff, busy.other, Outcome.STEP_ASIDE)
    expected = {arrived.pk, placeless.pk} | ({busy.other.pk} if aside else set())
    assert set(Queue(busy.office, busy.round).ids("waiting")) == expected


# Other planners choose by the data. It is not skipped there, since a skip means a missing program.
if connection.vendor == "sqlite":

    def test_the_campus_is_sorted_without_reading_answers_or_findings(busy):
        plan = Queue(busy.office, busy.round).ids("todo").explain()
        assert "application_special_group" in plan
        assert "COVERING INDEX result_for_queues" in plan


@pytest.mark.parametrize("head", [3, 1000])
def test_the_panes_begin_their_lists(staged, monkeypatch, head):
    monkeypatch.setattr("apps.review.panes.ROWS", 3)
    monkeypatch.setattr("apps.review.panes.HEAD", head)
    random, added = Random(0), add_students(staged, 40)
    for each in added[::2]:
        give_level(each, random.choice([1, 2]))
    findings = {
        each: {"pool": random.choice(["answers", "cards"]), "rank": random.randint(1, 9), "flags": flags}
        for each, flags in zip(added[4:], cycle([[], ["overlooked"], ["check_answers"]]))
    }
    publish(staged.round, findings)
    staged.round.enrolments.filter(pk__in=[each.pk for each in added[::5]]).update(status=Status.LEFT)
    queue = Queue(staged.office, staged.round)
    assert pane_ids(queue, Counts(queue)) == (list(queue.ids("listed")[:3]), list(queue.ids("flagged")[:3]))


def test_the_menus_leave_out_units_with_nobody_in_the_round(screened, browse):
    SchoolClass.objects.create(college=screened.science, name="Empty")
    context = browse(screened.office).get(reverse("review:board")).context
    assert context["colleges"] == [screened.arts, screened.science]
    assert context["classes"] == [screened.history, screened.physics]


@pytest.mark.parametrize("name", STAFF)
def test_more_students_cost_no_more_queries(staged, browse, name):
    client, board, table = browse(getattr(staged, name)), reverse("review:board"), reverse("review:table")
    urls = [
        reverse("home"),
        board,
        f"{board}?show=all",
        f"{board}?q=N",
        table,
        f"{table}?school_class={staged.physics.pk}",
        reverse("review:case", args=[staged.own.pk], query={"show": "todo"}),
        reverse("review:confirm"),
        reverse("review:export"),
        reverse("review:progress"),
    ]

    def grow(count):
        added = add_students(staged, count)
        for each in added[::2]:
            declare_special_group(each)
        for each in added[::4]:
            give(staged.counsellor, each, 1)
        for each in added[1::4]:
            give_level(each, 1)
        everyone = enumerate(staged.round.enrolments.all(), start=1)
        publish(staged.round, {each: {"rank": rank, "flags": ["overlooked"]} for rank, each in everyone})

    def queries(url):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    grow(4)
    client.get(board)
    few = {url: queries(url) for url in urls}
    grow(12)
    assert {url: queries(url) for url in urls} == few
