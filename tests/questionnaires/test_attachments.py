from io import BytesIO

import pytest
from django.urls import reverse
from PIL import ExifTags, Image

from apps.accounts.refusal import Refusal
from apps.questionnaires.applying import attachments, services
from apps.questionnaires.models import Attachment
from tests.questionnaires.applicants import (
    COMPLETE,
    attach,
    own,
    picture,
    send_back,
    start,
    stored,
    submit,
    typed,
)

PDF = b"%PDF-1.4\n%%EOF\n"


@pytest.fixture(autouse=True)
def started(campus):
    start(campus)


@pytest.mark.parametrize(
    ("kind", "size", "kept"),
    [("JPEG", (8000, 6000), (1800, 2400)), ("HEIF", (2600, 130), (120, 2400)), ("PNG", (40, 30), (30, 40))],
)
def test_a_photo_is_shrunk_turned_upright_and_stripped(campus, kind, size, kept):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"private"}
    content = picture(size, kind, exif=exif.tobytes(), comment="private")
    assert b"private" in content
    file = attach(campus, content, "IMG_1.heic")
    saved = file.path.read_bytes()
    photo = Image.open(BytesIO(saved))
    assert (photo.format, photo.size, dict(photo.getexif()), file.name) == ("JPEG", kept, {}, "IMG_1.jpg")
    assert b"private" not in saved


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32768, 128)])
def test_transparent_and_deep_scans_stay_legible(campus, mode, colour, grey):
    file = attach(campus, picture(kind="PNG", mode=mode, colour=colour))
    assert Image.open(BytesIO(file.path.read_bytes())).getpixel((0, 0)) == (grey,) * 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"", "not a photo"),
        (lambda: b"<svg onload='alert(1)'/>", "not a photo"),
        (lambda: picture((400, 300))[:900], "damaged"),
        (lambda: picture(kind="HEIF")[:-20], "damaged"),
        (lambda: picture((8000, 8000), "PNG", "1", 0), "megapixels"),
        (lambda: picture((14_000, 14_000), "PNG", "1", 0), "megapixels"),
        (lambda: PDF[:9], "cut short"),
        (lambda: PDF + bytes(10 * 1024**2), "too large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(campus, make, message):
    with pytest.raises(Refusal, match=message):
        attach(campus, make())
    assert not Attachment.objects.exists()


def test_the_same_file_counts_once_towards_the_limit(campus):
    for number in [*range(6), 0]:
        attach(campus, PDF + bytes(number))
    with pytest.raises(Refusal, match="at most 6"):
        attach(campus)
    assert Attachment.objects.count() == 6


def test_a_pdf_is_downloaded_whatever_it_was_called(campus, browse):
    response = browse(campus.student).get(
        reverse("questionnaires:file", args=[attach(campus, PDF, "a\n.html").pk])
    )
    assert response["Content-Disposition"] == 'attachment; filename="a.pdf"'
    assert (response["Content-Type"], response.getvalue()) == ("application/pdf", PDF)


def test_staff_see_the_files_as_last_submitted(campus, django_capture_on_commit_callbacks):
    def seen():
        return list(attachments.visible_to(campus.counsellor))

    first = attach(campus)
    assert seen() == []
    submit(campus)
    with pytest.raises(Refusal, match="paper"):
        attachments.detach(campus.counsellor, first)
    send_back(campus)
    attachments.detach(campus.student, first)
    second = attach(campus, PDF)
    assert seen() == [first]
    with django_capture_on_commit_callbacks(execute=True):
        assert submit(campus).answers["documents"] == [str(second.pk)]
    assert seen() == [second]
    assert not first.path.exists()


def test_a_paper_form_takes_scans_and_uncovers_no_draft_file(campus):
    attach(campus)
    services.enter_paper(campus.counsellor, own(campus), typed(COMPLETE), revision=stored(campus).revision)
    scan = attach(campus, PDF, actor=campus.counsellor)
    assert list(attachments.visible_to(campus.counsellor)) == [scan]
    assert stored(campus).answers["documents"] == [str(scan.pk)]
    attachments.detach(campus.counsellor, scan)
    assert "documents" not in stored(campus).answers
