import subprocess

import pyarrow.parquet as pq
import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Sum
from django.urls import reverse

from apps.accounts.models import AuditEntry
from apps.accounts.refusal import Refusal
from apps.awards.approvals import add_by_hand
from apps.awards.models import OptOut, Quota
from apps.awards.payments import payment_table
from apps.awards.subsidy.services import set_opt_out
from apps.campus.models import Student
from apps.campus.national_ids import NationalId
from apps.campus.students import account_for, save_student, set_card_consent
from apps.cards.models import CardFile, Merchant
from apps.cards.store import open_transactions
from apps.jobs import services as jobs
from apps.jobs.models import Job, State
from apps.jobs.terminal import wait_for
from apps.privacy import inventory
from apps.privacy.erasure import services
from apps.privacy.erasure.mentions import GONE, Mentions
from apps.screening.export import behaviour_table
from apps.tables.models import Import
from apps.tables.services import undo
from tests.awards.making import grant
from tests.privacy.conftest import HEADINGS, MARK, NUMBER, sale

pytestmark = pytest.mark.django_db(transaction=True)


def erase(office, student, *uploads):
    wait_for(services.start_erasure(office, student, discarding=[each.pk for each in uploads]))


def places_with_the_mark(data_dir):
    tables = apps.get_models(include_auto_created=True)
    texts = {model._meta.label: str(list(model._base_manager.values())) for model in tables}
    texts["sessions"] = str([each.get_decoded() for each in Session.objects.all()])
    # Parquet is compressed, so it is read as well as searched.
    texts |= {f"in {path}": str(pq.read_table(path).to_pylist()) for path in data_dir.rglob("*.parquet")}
    files = [path for path in data_dir.rglob("*") if path.is_file()]
    found = {str(path) for path in files if MARK.encode() in path.read_bytes()}
    return found | {name for name, text in texts.items() if MARK in text}


def database_bytes():
    """Read by another process: closing the file here would drop SQLite's locks on it."""
    name = connection.settings_dict["NAME"]
    return subprocess.run(["cat", name, f"{name}-wal"], capture_output=True).stdout


def transactions():
    with open_transactions() as con:
        return con.sql("SELECT student, moment, kind, fen FROM transactions ORDER BY ALL").fetchall()


def test_nothing_of_an_erased_student_is_left_and_nothing_else_is_lost(campus, marked, data_dir):
    behaviour_table(campus.office, None)  # Leaves summaries of the cards.
    Merchant.objects.all().delete()  # One bears the mark, but a merchant is no record of theirs.
    is_sqlite = connection.vendor == "sqlite"
    if is_sqlite:
        # As most builds of SQLite have it.
        connection.cursor().execute("PRAGMA secure_delete = off")
        assert MARK.encode() in database_bytes()
    one = Student.objects.filter(pk=marked.student.pk)
    assert [label for label in inventory.PERSONAL if not inventory.rows_of(label, one).exists()] == []
    assert {"sessions", "tables.Import", "cards.CardFile"} <= places_with_the_mark(data_dir)
    others = [row for row in transactions() if row[0] != NUMBER]
    entries = AuditEntry.objects.count()

    erase(campus.office, marked.student, marked.waiting)

    assert places_with_the_mark(data_dir) == set()
    assert not is_sqlite or MARK.encode() not in database_bytes()
    assert transactions() == others
    assert len(others) == 4
    files = CardFile.objects.all()
    assert {file.path for file in files} == set((data_dir / "cards").iterdir())
    assert [(file.rows, file.rows_by_type) for file in files] == [(n, {"消费": [n, n, 0]}) for n in (2, 2, 1)]
    assert files[0].rows_by_day == {"2024-09-02": 2}
    assert "classmate's story" in campus.own.application.answers.values()
    assert AuditEntry.objects.count() == entries + 2
    assert marked.client.get(reverse("privacy:own")).status_code == 302

    for payment in marked.payments:
        lines = payment_table(campus.office, payment).rows
        assert (len(lines), sum(line[3] for line in lines)) == (2, payment.fen)
    assert Quota.objects.aggregate(used=Sum("used"))["used"] == marked.programme.awards.count() == 2
    assert not marked.programme.awards.changed().exists()

    for roster in reversed(marked.rosters):
        undo(campus.office, roster)
    assert places_with_the_mark(data_dir) == set()


def test_an_erasure_that_fails_changes_nothing(campus, marked, data_dir, monkeypatch):
    held = transactions()
    monkeypatch.setattr(services.compaction, "owe", lambda: 1 / 0)
    with pytest.raises(Refusal):
        erase(campus.office, marked.student, marked.waiting)
    assert transactions() == held
    assert marked.waiting.path.is_file()
    assert marked.enrolment.application.attachments.get().path.is_file()
    assert {file.path for file in CardFile.objects.all()} == set((data_dir / "cards").iterdir())


def test_the_page_wants_the_number_and_gives_an_unpaid_place_back(campus, browse):
    programme = grant(campus, 1)
    add_by_hand(campus.office, programme, campus.own, programme.tiers.last().pk, "Why")
    client, url = browse(campus.office), reverse("privacy:student", args=[campus.own.student_id])
    assert "not the number" in client.post(url, {"number": "S2"}).text
    client.post(url, {"number": "S1"})
    wait_for(Job.objects.get())
    assert list(Student.objects.values_list("number", flat=True)) == ["S2", "S3"]
    assert Quota.objects.aggregate(used=Sum("used"))["used"] == 0


def test_waiting_uploads_and_running_jobs_stop_it(campus, marked):
    with pytest.raises(Refusal, match=r"marks\.csv is waiting"):
        erase(campus.office, marked.student)
    Job.objects.filter(pk=jobs.start(campus.office, "screen").pk).update(state=State.RUNNING)
    with pytest.raises(Refusal, match="Another job is running"):
        erase(campus.office, marked.student, marked.waiting)


def test_a_refund_stays_a_refund_when_the_purchases_around_it_go(campus, load):
    purchases = [sale("S1", f"2024-09-{day:02}") for day in range(1, 25)]
    load("cards", f"学号,{HEADINGS}", *purchases, sale("S2", "2024-09-02", yuan="-8.50"))
    erase(campus.office, campus.own.student)
    assert [(row[0], row[2]) for row in transactions()] == [("S2", "refund")]


def test_a_longer_number_is_someone_else():
    texts = ["学号123不在名册中", "00123", "1234", "A123"]
    assert Mentions(["0123"]).removed_from(texts) == [GONE, GONE, "1234", "A123"]


@pytest.mark.parametrize("by_roster", [True, False])
def test_refusals_outlast_erasure(by_roster, campus, load):
    set_card_consent(campus.student, declined=True)
    set_opt_out(account_for(campus.office, campus.classless.student), opted_out=True)
    for each in (campus.own, campus.classless):
        erase(campus.office, each.student)
    if by_roster:
        load("roster", "学号,学院", "S1,Science", "S2,Science", "S3,Arts")
    else:
        for number in ("S1", "S2"):
            save_student(campus.office, Student(number=number))
    assert dict(Student.objects.values_list("number", "declined_cards")) == {
        "S1": True, "S2": False, "S3": False,
    }  # fmt: skip
    assert OptOut.objects.get().student.number == "S2"

    set_card_consent(account_for(campus.office, Student.objects.get(number="S1")), declined=False)
    set_opt_out(account_for(campus.office, Student.objects.get(number="S2")), opted_out=False)
    load("roster", "学号,学院", "S1,Arts", "S2,Science", "S3,Arts")
    assert not Student.objects.filter(declined_cards=True).exists()
    assert not OptOut.objects.exists()


def test_no_digest_of_their_national_id_is_left(campus, load):
    numbers = ("11010519491231002X", "110105194912310011")
    for number in numbers:
        load("roster", "学号,身份证号", f"S1,{number}", "S2,", "S3,")
    digests = [NationalId.read(number).digest for number in numbers]
    assert all(digest and digest in str(list(Import.objects.values())) for digest in digests)
    erase(campus.office, campus.own.student)
    held = str([list(model._base_manager.values()) for model in apps.get_models()])
    assert [digest for digest in digests if digest in held] == []


def test_a_roster_that_brings_back_a_refusal_can_be_undone(campus, load):
    set_opt_out(campus.student, opted_out=True)
    erase(campus.office, campus.own.student)
    roster = ("学号,学院", "S1,Science", "S2,Science", "S3,Arts")
    undo(campus.office, load("roster", *roster))
    assert not Student.objects.filter(number="S1").exists()
    load("roster", *roster)
    assert OptOut.objects.get().student.number == "S1"


def test_what_an_import_said_of_them_goes_in_every_language(campus, load):
    load("roster", "学号,姓名", "S1,欧阳秋", "S2,", "S3,")
    upload = load("committee", "学号,认定等级", "S2,困难", "欧阳秋,困难", "100%s {en},困难")
    erase(campus.office, campus.own.student)
    assert [reason for _file, _line, reason in Import.objects.get(pk=upload.pk).left_out] == [
        {"en": GONE, "zh-hans": GONE},
        {"en": "“100%s {en}” is not an ID number.", "zh-hans": upload.left_out[1][2]["zh-hans"]},
    ]
    assert "“100%s {en}”不是" in upload.left_out[1][2]["zh-hans"]
