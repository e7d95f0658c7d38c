from pathlib import Path

import pytest

from apps.accounts.models import Notification
from apps.api import pushes, tokens
from apps.api.models import Scope, Token
from apps.campus.models import Student
from apps.cards.models import CardFile
from apps.jobs.models import Job, State
from apps.tables import services
from apps.tables.models import Import
from tests.api.calling import program_of, send, work

CARDS = (Path(__file__).parents[1] / "samples/cards/clean.csv").read_text("utf_8_sig")
UNCLEAR_CARDS = CARDS.replace(",消费,", ",甲类,")


def settle():
    for _ in range(3):
        work()
        pushes.advance()


def test_a_file_is_uploaded_answered_confirmed_and_undone(campus):
    client = program_of(campus.office)
    sent = send(client, "/api/imports/", "Who,姓名\nS7,Student S7\n", kind="roster")
    url = f"/api/imports/{sent.json()['id']}/"
    assert (sent.status_code, client.post(f"{url}confirm/").status_code) == (202, 409)
    work()
    [question] = client.get(url).json()["report"]["questions"]
    assert (question["key"], question["answer"], question["choices"][0]["value"]) == (
        "column:number",
        None,
        "Who",
    )
    for wrong in ({"column:number": "Nothing"}, {"nothing": "Who"}):
        assert client.post(f"{url}answers/", {"answers": wrong}).status_code == 400
    assert client.post(f"{url}answers/", {"answers": {"column:number": "Who"}}).status_code == 202
    work()
    report = client.get(url).json()["report"]
    assert report["first_rows"] == [["S7", "Student S7"]]
    if answers := {each["key"]: each["choices"][0]["value"] for each in report["questions"]}:
        client.post(f"{url}answers/", {"answers": answers})
        work()
    assert not Student.objects.filter(number="S7").exists()
    job = client.post(f"{url}confirm/").json()["job"]["id"]
    work()
    assert client.get(f"/api/jobs/{job}/").json()["state"] == client.get(url).json()["stage"] == "done"
    assert Student.objects.filter(number="S7").exists()
    assert client.delete(url).status_code == 409
    assert client.post(f"{url}undo/").json()["stage"] == "undone"
    assert not Student.objects.filter(number="S7").exists()


def test_a_draft_is_cancelled_retried_and_discarded(campus):
    client = program_of(campus.office)
    assert "round" in send(client, "/api/imports/", "学号\nS1\n", kind="committee").json()["detail"]
    sent = send(client, "/api/imports/", "学号\nS1\n", kind="roster").json()
    job = f"/api/jobs/{sent['job']['id']}/"
    assert [client.post(job + step).json()["state"] for step in ("cancel/", "retry/")] == [
        "cancelled",
        "queued",
    ]
    assert client.delete(f"/api/imports/{sent['id']}/").status_code == 204
    assert not Import.objects.exists()


def test_a_clear_card_export_goes_in_with_one_request_and_can_be_screened(campus):
    office, centre = program_of(campus.office), program_of(campus.office, Scope.CARDS)
    assert office.post("/api/runs/", {"round": campus.round.pk}).status_code == 409
    sent = send(centre, "/api/card-exports/", CARDS).json()
    assert sent["state"] == "working"
    settle()
    assert centre.get(f"/api/card-exports/{sent['id']}/").json() == sent | {"state": "imported"}
    assert (CardFile.objects.count(), Notification.objects.count()) == (1, 0)
    started = office.post("/api/runs/", {"round": campus.round.pk})
    assert (started.status_code, started.json()["kind"]) == (202, "screen")


@pytest.mark.parametrize(
    ("content", "state"),
    [(UNCLEAR_CARDS, "waiting"), ("学号,姓名\nS1,Student S1\n", "waiting"), ("%PDF-1.7", "failed")],
    ids=["unknown type", "a roster", "no table"],
)
def test_any_other_export_is_left_to_the_office(campus, content, state):
    centre = program_of(campus.office, Scope.CARDS)
    sent = send(centre, "/api/card-exports/", content, kind="roster").json()
    settle()
    assert set(sent) == {"id", "state", "created_at"}
    assert centre.get(f"/api/card-exports/{sent['id']}/").json() == sent | {"state": state}
    told, upload = Notification.objects.get(), Import.objects.get(kind="cards", stage="draft")
    assert (told.user, told.href) == (campus.office, upload.get_absolute_url())
    services.discard(campus.office, upload)
    assert centre.get(f"/api/card-exports/{sent['id']}/").json()["state"] == "removed"


def test_the_office_confirms_what_it_has_answered(campus):
    office, centre = program_of(campus.office), program_of(campus.office, Scope.CARDS)
    push = send(centre, "/api/card-exports/", UNCLEAR_CARDS).json()["id"]
    work()
    url = f"/api/imports/{Import.objects.get().pk}/"
    assert office.post(f"{url}answers/", {"answers": {"type:甲类": "purchase"}}).status_code == 202
    settle()
    assert not CardFile.objects.exists()
    office.post(f"{url}confirm/")
    work()
    assert centre.get(f"/api/card-exports/{push}/").json()["state"] == "imported"


@pytest.mark.parametrize("mishap", ["revoked", "interrupted"])
def test_an_export_that_is_cut_off_is_not_forgotten(campus, mishap):
    send(program_of(campus.office, Scope.CARDS), "/api/card-exports/", CARDS)
    if mishap == "revoked":
        tokens.revoke(campus.office, Token.objects.get())
    else:
        Job.objects.update(state=State.INTERRUPTED)
    settle()
    assert (CardFile.objects.count(), Notification.objects.count()) == (0, 1)
