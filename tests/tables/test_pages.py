import io

import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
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
