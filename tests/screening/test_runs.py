"""Whole runs on a small simulated campus, through the commands that an office uses."""

from datetime import date

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from apps.accounts.models import User
from apps.campus.models import Round, Student
from apps.campus.rounds import create_round
from apps.campus.students import account_for, set_card_consent
from apps.committee.models import Listing
from apps.screening import job
from apps.screening.inputs import gather
from apps.screening.models import Result, Run
from apps.screening.report import changed_inputs
from apps.tables.services import import_file
from tests.screening.conftest import STUDENTS

KEYS = "student_id,committee_level,need,rank,suggested_level,flags,evidence,assessed,reasons,"


def screen(round):
    call_command("screen", "--round", round.name)
    return round.runs.first()


def decline(student):
    set_card_consent(account_for(User.operator(), student), declined=True)


def test_a_run_covers_everyone_and_changes_no_level(listed, export, office, browse):
    before = list(Listing.objects.values())

    run = screen(listed)

    rows = export("results", listed).values()
    assert len(rows) == STUDENTS
    assert ",".join(next(iter(rows))).startswith(KEYS)
    scored = [row for row in rows if row["evidence"] == "cards"]
    assert [int(row["rank"]) for row in scored] == list(range(1, run.report["scored"] + 1))
    needs = [float(row["need"]) for row in scored]
    # On so small a campus the simple rule may win, and then it gives the order.
    by_model = run.report["pools"]["cards"]["ordered_by"] == "model"
    assert (needs == sorted(needs, reverse=True)) == by_model
    assert {row["committee_level"] for row in rows} == {"none", "一般困难", "困难", "特别困难"}
    overlooked = [row for row in rows if "overlooked" in row["flags"]]
    assert len(overlooked) == pytest.approx(0.05 * STUDENTS, abs=3)
    assert all(row["committee_level"] == "none" and row["reasons"] for row in overlooked)
    assert list(Listing.objects.values()) == before
    assert "Agreement with the committee" in browse(office).get(reverse("screening:index")).text


def test_a_round_keeps_its_card_dates_and_a_run_repeats(listed, files, office, export):
    first = screen(listed)
    results = export("results", listed)
    assert changed_inputs(first) == []

    import_file(office, "card-numbers", files.card_numbers)
    import_file(office, "cards", files.samples.cards)
    assert changed_inputs(Run.objects.get()) == ["cards"]
    second = screen(listed)

    assert second.cards_to == first.cards_to == Round.objects.get().cards_to == date(2024, 11, 30)
    assert export("results", listed) == results
    assert first.results.count() == STUDENTS


def test_without_a_list_students_are_ordered_but_need_is_unknown(round, export):
    assert screen(round).report["method"] == "rule"
    rows = export("results", round).values()
    assert {(row["need"], row["committee_level"], row["suggested_level"]) for row in rows} == {("", "", "")}
    assert any(row["flags"] == "overlooked" for row in rows)


def test_last_years_list_teaches_and_excuses_but_says_nothing_of_newcomers(listed, office):
    Student.objects.create(number="NEW")
    this_year = create_round(office, "2025-2026")

    inputs = gather(this_year)

    members = {member.number: member for member in inputs.members}
    assert (inputs.taught_by, inputs.settings.list_complete, members["NEW"].label) == (listed, False, None)
    last_year = set(Listing.objects.values_list("enrolment__student__number", flat=True))
    assert {number for number, member in members.items() if member.excused} == last_year
    assert not any(member.listed_level for member in inputs.members)


def test_declining_before_or_during_a_run_leaves_no_card_result(listed, export, monkeypatch):
    meals = {number: int(row["meals"] or 0) for number, row in export("behaviour", listed).items()}
    before, during = (Student.objects.get(number=each) for each in sorted(meals, key=meals.get)[-2:])
    decline(before)
    real_screen = job.screen

    def screen_while_one_declines(students, behaviour, *args):
        assert before.number not in behaviour.figures.index
        decline(during)
        return real_screen(students, behaviour, *args)

    monkeypatch.setattr(job, "screen", screen_while_one_declines)
    with CaptureQueriesContext(connection) as queries:
        screen(listed)

    assert sum(each["sql"].startswith('UPDATE "screening_result"') for each in queries) == 1
    stored = Result.objects.filter(enrolment__student__in=[before, during])
    assert list(stored.values_list("need", "rank", "figures", "monthly")) == [(None, None, {}, [])] * 2
    assert export("behaviour", listed)[during.number]["spend"] == ""


def test_the_office_can_overrule_a_year_group_and_size_the_queues(listed, office, browse):
    options = {"overlooked_percent": 0, "other_flags_percent": 0, "sample_size": 0, "assessed_2024": "no"}
    assert browse(office).post(reverse("screening:options", args=[listed.pk]), options).status_code == 302

    run = screen(listed)

    assert [group["key"] for group in run.report["groups"] if not group["assessed"]] == ["2024"]
    assert not run.results.filter(flags__isnull=False).exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["screen", "--round", "1999"], "no round named"),
        (["screen", "--round", "2024-2025"], "nothing to screen"),
        (["export", "results", "--round", "2024-2025", "--to", "out.csv"], "not been screened"),
        (["export", "results", "--to", "out.csv"], "--round"),
        (["export", "behaviour", "--to", "out.txt"], r"\.csv or \.xlsx"),
    ],
)
def test_commands_fail_with_their_cause(campus, command, cause):
    with pytest.raises(CommandError, match=cause):
        call_command(*command)
