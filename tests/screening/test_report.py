"""The report's words and pages."""

import copy
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.accounts.models import User
from apps.accounts.refusal import Refusal
from apps.campus.models import Enrolment, Student
from apps.campus.students import account_for, set_card_consent
from apps.committee.models import Listing
from apps.jobs.work import perform
from apps.questionnaires.models import Application
from apps.review.models import Decision, FlagClosure
from apps.screening import study
from apps.screening.changes import changes_since_previous
from apps.screening.inputs import current_versions, gather
from apps.screening.labels import FEATURES, METHODS, RULES, label
from apps.screening.lists import compare_lists
from apps.screening.models import Options, Study
from apps.screening.sample import draw_sample
from apps.screening.sections import SECTIONS
from apps.screening.services import start_study
from apps.screening.verdicts import verdicts
from apps.tables.services import import_file
from tests.runs import give_level, publish


def pages(client, run):
    urls = {name: reverse("screening:section", args=[run.pk, name]) for name in SECTIONS}
    responses = {
        name: client.get(url) for name, url in {**urls, "summary": reverse("screening:index")}.items()
    }
    assert {response.status_code for response in responses.values()} == {200}
    return {name: response.text for name, response in responses.items()}


def decline(student):
    set_card_consent(account_for(User.operator(), student), declined=True)


def crowd(round, count):
    students = Student.objects.bulk_create(Student(number=f"C{each:03}") for each in range(count))
    return Enrolment.objects.bulk_create(Enrolment(round=round, student=each) for each in students)


def test_a_whole_report_and_its_study(listed, files, office, browse, monkeypatch):
    for kind in ("answers", "grades"):
        import_file(office, kind, getattr(files, kind), round_name=listed.name)
    # So small a campus needs more unlisted applicants before a model can learn from them.
    unlisted = list(Application.objects.values_list("enrolment", flat=True)[::3])
    Listing.objects.filter(enrolment__in=unlisted).delete()
    Options.objects.update_or_create(round=listed, defaults={"sample_size": 12})
    call_command("screen", "--round", listed.name, stdout=(printed := StringIO()))
    run, client = listed.runs.get(), browse(office)

    assert "Applicants: " in printed.getvalue()
    assert "Students who did not apply: " in printed.getvalue()
    assert run.results.filter(flags__flag="random_sample", listed_rank=0).count() == 12
    measured = run.report["measured"]
    assert {"combined", "points", "random"} <= set(measured["answers"]["methods"])
    assert {"combined", "sixty_meals", "lowest_spend", "random"} <= set(measured["all_cards"]["methods"])
    assert set(run.report["fairness"]["answers"]["home"]["overlooked"]) == {"urban", "rural"}
    assert set(run.report["fairness"]["cards"]["sex"]["overlooked"]) == {"female", "male"}
    unlabelled = {name for each in measured.values() for name in each["methods"]} - set(METHODS)
    unlabelled |= {each["feature"] for each in run.report["features"]} - set(FEATURES)
    unlabelled |= {pool["ordered_by"] for pool in run.report["pools"].values()} - {"model", *RULES}
    assert not unlabelled, "Name these in apps/screening/labels.py"

    leaving = Student.objects.get(enrolments__results=run.results.filter(pool="cards", assessed=True)[0])
    with monkeypatch.context() as patch:
        patch.setattr(study, "compare_classifiers", lambda *arguments: decline(leaving))
        perform((job := start_study(office, run)).pk)
    job.refresh_from_db()
    assert "withdrew" in job.error
    assert not Study.objects.exists()

    perform(start_study(office, run).pk)
    tables = Study.objects.get().tables
    assert tables["relabelling"]["students"] == measured["all_cards"]["students"] - 1
    assert {row["method"] for row in tables["bootstrap"]["rows"]} <= set(METHODS)
    assert {row["feature"] for row in tables["grades"]["rows"]} <= set(FEATURES)
    shown = pages(client, run)
    assert "After (circular)" in shown["study"]
    assert "Orders the queue" in shown["agreement"]
    assert shown["evidence"].count("data-chart=") == 5

    queued = start_study(office, run)
    give_level(Enrolment.objects.get(pk=unlisted[0]), 1)
    perform(queued.pk)
    queued.refresh_from_db()
    assert "Changed since this run: the committee's list" in queued.error
    with pytest.raises(Refusal, match="Changed since"):
        start_study(office, run)


def test_a_tiny_office_with_no_list_and_no_cards_gets_every_page(campus, browse, tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("student_id,family_size\nS1,4\nS2,5\n")
    import_file(campus.office, "answers", path, round_name=campus.round.name)
    call_command("screen", "--round", campus.round.name)
    run = campus.round.runs.get()
    perform(start_study(campus.office, run).pk)

    shown = pages(browse(campus.office), run)
    assert "No groups can be compared" in shown["fairness"]
    assert "no two lists" in shown["lists"]
    assert "Nothing to chart" in shown["evidence"]
    assert "This needs applications" in shown["study"]


APPLICANTS = {
    "pools": {
        "answers": {"students": 200, "method": "model", "ordered_by": "model", "taught_by": "this_round"},
        "cards": {"students": 0},
    },
    "measured": {
        "answers": {
            "methods": {"combined": {"auc": 0.74, "low": 0.7}, "points": {"auc": 0.69, "low": 0.65}},
            "lead": {"rule": "points", "lead": 0.05, "low": 0.02},
        }
    },
}


@pytest.mark.parametrize(
    ("part", "change", "said"),
    [
        (
            "pool",
            {},
            "A useful guide: shown one listed and one unlisted student, it puts the listed one first 74",
        ),
        ("pool", {}, "is clearly better than the points sheet, which manages 69"),
        ("lead", {"low": -0.01}, "not clearly better than the points sheet"),
        ("combined", {"low": 0.49}, "Not clearly better than chance"),
        ("pool", {"ordered_by": "points"}, "worse here than the points sheet, so the queue follows that"),
        ("pool", {"ordered_by": "points", "method": "rule"}, "need is not estimated"),
        ("pool", {"taught_by": "earlier_list"}, "Need may run low"),
    ],
)
def test_verdicts(part, change, said):
    report = copy.deepcopy(APPLICANTS)
    measured = report["measured"]["answers"]
    {"pool": report["pools"]["answers"], "lead": measured["lead"], **measured["methods"]}[part].update(change)
    [verdict] = verdicts(report)
    assert said in str(verdict)


def test_a_method_without_a_label_is_still_readable():
    assert label(METHODS, "boosted_trees") == "Boosted trees"


def test_the_lists_are_compared_at_any_quota_without_those_who_withdrew(campus, browse):
    enrolments = crowd(campus.round, 40)
    for each in enrolments[5:20]:
        give_level(each, 1)
    found = {
        each: {"rank": rank, "figures": {"daily_spend": rank}} for rank, each in enumerate(enrolments, 1)
    }
    run = publish(campus.round, found)

    lists = compare_lists(run, "cards", None)
    assert (lists.match["share"], lists.screened.daily_spend, lists.committee.daily_spend) == (10 / 15, 8, 13)
    assert compare_lists(run, "cards", 20).on_both == 15
    assert compare_lists(run, "cards", 1).screened.students == 10
    decline(enrolments[0].student)
    assert compare_lists(run, "cards", None).screened.daily_spend == 9

    run.settings["list_complete"] = True
    run.save()
    page = browse(campus.office).get(reverse("screening:section", args=[run.pk, "lists"]), {"cards": "many"})
    assert "Enter a whole number" in page.text


def test_changes_count_the_students_newly_and_no_longer_flagged(campus):
    flagged = {"rank": 1, "flags": ["overlooked"]}
    first = publish(campus.round, {campus.own: flagged, campus.other: flagged})
    second = publish(campus.round, {campus.own: flagged, campus.classless: flagged, campus.other: {}})
    assert changes_since_previous(first) is None
    row = changes_since_previous(second).rows[-1]
    assert (row.name, row.before, row.now, row.new, row.dropped) == ("Overlooked", "2", "2", 1, 1)


def test_versions_notice_swaps_that_keep_every_total(campus):
    give_level(campus.own, 1)
    give_level(campus.other, 2)
    before = current_versions(campus.round)
    give_level(campus.own, 2)
    give_level(campus.other, 1)
    Enrolment.objects.filter(pk=campus.own.pk).update(college=campus.arts)
    Enrolment.objects.filter(pk=campus.other.pk).update(college=campus.science)
    after = current_versions(campus.round)
    assert {name for name in before if before[name] != after[name]} == {"roster", "list"}


def test_the_sample_is_off_by_default_repeats_and_holds_only_the_unflagged_and_unlisted(campus):
    crowd(campus.round, 30)
    give_level(campus.own, 1)
    assert draw_sample(gather(campus.round), set(), "a") == set()

    Options.objects.update_or_create(round=campus.round, defaults={"sample_size": 10})
    inputs = gather(campus.round)
    assert (
        draw_sample(inputs, set(), "a") == draw_sample(inputs, set(), "a") != draw_sample(inputs, set(), "b")
    )
    assert draw_sample(inputs, {f"C{each:03}" for each in range(30)}, "a") == {"S2", "S3"}


def test_a_sampled_student_who_declines_card_analysis_stays_in_the_sample(campus):
    run = publish(campus.round, {campus.own: {"rank": 1, "flags": ["random_sample"]}})
    decline(campus.own.student)
    assert list(run.results.values_list("rank", "flags__flag")) == [(None, "random_sample")]


@pytest.mark.parametrize(("confirmed", "said"), [(2, "Flags find more than chance"), (9, "not been shown")])
def test_confirmed_flags_are_set_against_the_random_sample(campus, browse, confirmed, said):
    publish(campus.round, {campus.own: {"rank": 1}})
    answers = [("overlooked", each < 12) for each in range(20)]
    answers += [("random_sample", each < confirmed) for each in range(20)]
    for enrolment, (flag, right) in zip(crowd(campus.round, 40), answers, strict=True):
        decision = Decision.objects.create(enrolment=enrolment, version=0, outcome="invite", prompted=True)
        FlagClosure.objects.create(decision=decision, flag=flag, confirmed=right)
    page = browse(campus.office).get(reverse("screening:index")).text
    assert said in page
    assert f"60% of the overlooked, against {5 * confirmed}%" in page


def test_the_share_missed_among_non_applicants_is_their_own():
    def measured(missed):
        return {"methods": {"combined": {"auc": 0.7, "low": 0.6, "missed": {"share": missed}}}, "lead": None}

    pools = {"answers": {"students": 0}, "cards": {"students": 9, "method": "model", "ordered_by": "model"}}
    [verdict] = verdicts({"pools": pools, "measured": {"all_cards": measured(0.5), "cards": measured(0.8)}})
    assert "would miss 80%" in verdict.notes[-1]
