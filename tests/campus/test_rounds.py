from datetime import date

import pytest
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.campus import rounds
from apps.campus.current import current_round
from apps.campus.models import Round, Status, Student
from apps.committee.models import Listing
from hardship.vocabulary import MealHours


@pytest.fixture
def save(campus, browse):
    """Send the round's form as it was first drawn, with some changes."""
    client, url = browse(campus.office), campus.round.get_absolute_url()
    drawn = {field.name: field.value() or "" for field in client.get(url).context["form"]}
    return lambda **changes: client.post(url, drawn | changes)


def level_names(round):
    return list(round.levels.values_list("name", flat=True))


def test_the_form_changes_name_levels_dates_and_hours(campus, save):
    save(name="Autumn", level_4="Gravest", cards_from="2024-01-01", cards_to="2024-06-30", dinner_to=21)
    round = Round.objects.get()
    assert round.name == "Autumn"
    assert level_names(round) == ["一般困难", "困难", "特别困难", "Gravest"]
    assert round.card_dates == (date(2024, 1, 1), date(2024, 6, 30))
    assert round.hours == MealHours(dinner=(16, 21))
    assert AuditEntry.objects.first().action == "Changed a round"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"level_2": "", "level_3": ""}, "two to four levels"),
        ({"level_2": ""}, "leaving no gap"),
        ({"level_1": "High", "level_2": "high"}, "a name of its own"),
        ({"level_1": "None"}, "exports use that"),
        ({"cards_from": "2024-01-01"}, "both days, or neither"),
        ({"cards_from": "2024-02-01", "cards_to": "2024-01-01"}, "cannot come before"),
        ({"lunch_to": 10}, "must end after it starts"),
        ({"lunch_to": 17}, "before the previous one ends"),
        ({"name": "a\tb"}, "needs a name"),
    ],
)
def test_a_bad_form_says_why_and_changes_nothing(campus, save, changes, message):
    before = Round.objects.values().get(), level_names(campus.round)
    assert message in save(**changes).text
    assert (Round.objects.values().get(), level_names(campus.round)) == before


def test_a_level_in_use_can_be_renamed_but_not_removed(campus, save):
    listing = Listing.objects.create(enrolment=campus.own, level=campus.round.levels.last())
    assert "cannot be removed" in save(name="Renamed", level_3="").text
    assert Round.objects.get().name == "2024-2025"
    save(level_3="Gravest")
    listing.refresh_from_db()
    assert listing.level.name == "Gravest"


def test_an_old_form_keeps_the_dates_that_a_run_has_set_since(campus, save):
    Round.objects.update(cards_from=date(2024, 1, 1), cards_to=date(2024, 6, 30))
    save(name="Autumn")
    assert Round.objects.get(name="Autumn").card_dates == (date(2024, 1, 1), date(2024, 6, 30))
    save(**{"initial-cards_from": "2024-01-01", "initial-cards_to": "2024-06-30"})
    assert Round.objects.get().card_dates is None


def test_a_closed_round_is_fixed_until_reopened(campus, save, browse):
    client = browse(campus.office)
    client.post(reverse("campus:close_round", args=[campus.round.pk]))
    assert "is closed, so it cannot be changed" in save(name="Autumn").text
    client.post(reverse("campus:reopen_round", args=[campus.round.pk]))
    assert save(name="Autumn").status_code == 302
    actions = set(AuditEntry.objects.values_list("action", flat=True))
    assert {"Closed a round", "Reopened a round"} <= actions


def test_a_new_round_copies_the_roster_levels_and_hours(campus, save, browse):
    save(level_3="", dinner_to=21)
    Student.objects.filter(number="S3").update(status=Status.LEFT)
    browse(campus.office).post(reverse("campus:rounds"), {"name": " 2025-2026 "})
    round = Round.objects.get(name="2025-2026", year=2025)
    assert sorted(round.enrolments.values_list("student__number", flat=True)) == ["S1", "S2"]
    assert level_names(round) == ["一般困难", "困难"]
    assert round.hours.dinner == (16, 21)


def test_round_names_are_unique_and_looked_up_helpfully(campus, browse):
    assert (
        "already a round" in browse(campus.office).post(reverse("campus:rounds"), {"name": "2024-2025"}).text
    )
    with pytest.raises(Refusal, match="Rounds: 2024-2025"):
        rounds.round_named("2024")


def test_the_current_round_is_the_newest_until_another_is_named(office, rf):
    session = {}

    def current(**query):
        request = rf.get("/", query)
        request.session = session
        return current_round(request)

    assert current() is None
    newest, older = rounds.create_round(office, "2024-2025"), rounds.create_round(office, "2023-2024")
    assert current() == newest
    assert current(round=older.pk) == older
    assert current() == current(round="nonsense") == current(round=10**30) == older
    older.delete()
    assert current() == newest
