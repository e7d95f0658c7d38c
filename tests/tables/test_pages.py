import io

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation
from python_calamine import CalamineWorkbook

from apps.jobs.work import perform
from apps.tables import services
from apps.tables.models import Import, Stage
from tests.cards.exports import counted, export

IN_FEN = export("S1,2024-09-03 12:00,消费,310,<b>食堂</b>", "S1,=1+1,消费,310,食堂")


@pytest.fixture
def client(office, browse):
    return browse(office)


@pytest.fixture
def draft(client):
    client.post(reverse("tables:new", args=["cards"]), {"file": SimpleUploadedFile("a.csv", IN_FEN.encode())})
    return worked()


def worked():
    perform(Import.objects.get().job_id)
    return Import.objects.get()


def send(client, upload, form):
    client.post(upload.get_absolute_url(), form)
    return worked()


def test_a_file_is_previewed_answered_imported_and_undone(client, draft):
    page = client.get(draft.get_absolute_url()).text
    assert "in yuan or in fen?" in page
    assert "&lt;b&gt;食堂" in page
    assert 'name="confirm"' not in page
    assert send(client, draft, {"question-0": "fen"}).report.first_rows[0][4] == "3.10"
    assert counted() == []

    done = send(client, draft, {"question-0": "fen", "confirm": ""})
    assert counted("fen") == [(310,)]
    assert (done.stage, done.report.first_rows) == (Stage.DONE, [])
    assert "a.csv" in client.get(reverse("tables:index")).text

    client.post(reverse("tables:undo", args=[draft.pk]))
    assert counted() == []
    assert "nothing to undo" in client.post(reverse("tables:undo", args=[draft.pk]), follow=True).text


@pytest.mark.parametrize("form", [{}, {"question-0": "fen"}], ids=["open question", "unseen answer"])
def test_nothing_is_imported_that_the_preview_did_not_show(client, draft, form):
    assert send(client, draft, {"confirm": "", **form}).stage == Stage.DRAFT
    assert counted() == []


def test_the_rows_left_out_can_be_downloaded(client, draft):
    content = client.get(reverse("tables:left_out", args=[draft.pk])).content
    rows = (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert rows[1:] == [["a.csv", 3, "“=1+1” is not a date and time."]]


def test_discarding_deletes_the_upload(client, draft, django_capture_on_commit_callbacks):
    assert draft.path.exists()
    with django_capture_on_commit_callbacks(execute=True):
        client.post(reverse("tables:discard", args=[draft.pk]))
    assert (Import.objects.count(), draft.path.exists()) == (0, False)


def test_the_script_is_told_what_is_wrong(client):
    url, empty = reverse("tables:new", args=["roster"]), SimpleUploadedFile("a.csv", b"")
    response = client.post(url, {"file": empty}, headers={"Accept": "application/json"})
    assert (response.status_code, response.json()) == (400, {"error": "The submitted file is empty."})


@pytest.mark.parametrize("role", ["college_staff", "counsellor", "student"])
def test_only_the_office_imports(campus, browse, draft, role):
    user = getattr(campus, role)
    urls = [reverse(f"tables:{name}", args=[draft.pk]) for name in ("detail", "left_out", "discard", "undo")]
    urls += [reverse(name) for name in ("tables:index", "cards:merchants", "cards:row_types")]
    urls += [reverse("tables:new", args=["cards"]), reverse("cards:correct_merchant", args=[1])]
    client = browse(user)
    assert {client.post(url).status_code for url in urls} == {403}
    for service in (services.confirm, services.discard, services.undo):
        with pytest.raises(PermissionDenied):
            service(user, draft)


def test_a_colleague_reads_an_import_in_their_own_language(client, load):
    load("学号\nS1\nS2\n", kind="roster")
    upload = load("学号,认定等级\nS1,特困\nS2,困难\nS9,困难\n,困难\n", kind="committee")
    english, chinese = (
        client.get(upload.get_absolute_url(), headers={"Accept-Language": each}).text for each in ("en", "zh")
    )
    for sentence in (
        "2024-2025 is new",
        "S9 is not on the roster",
        "“Student number” is",
        "Severe hardship: 1",
    ):
        assert sentence in english
        assert sentence not in chinese
    assert "“学号”" in chinese
    assert "特别困难: 1" in chinese


def test_a_question_waits_in_every_language(office):
    upload = services.receive(office, "card-numbers", SimpleUploadedFile("a.csv", b"card,who\n1,S1\n"))
    perform(upload.job_id)
    upload.refresh_from_db()
    assert "“Student number”" in upload.report.questions[0].text
    with translation.override("zh-hans"):
        assert "“学号”" in upload.report.questions[0].text
