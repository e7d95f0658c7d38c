import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.refusal import Refusal
from apps.jobs.models import Job
from apps.jobs.terminal import wait_for
from apps.tables.masking import with_numbers_masked
from apps.tables.models import Import
from apps.tables.services import confirm, receive

ID, PHONE = "11010519491231002X", "138 0013 8000"


@pytest.mark.parametrize(
    "number",
    [ID, "110105 19491231 002X", "110105491231002", PHONE, "13800138000", "8613800138000", "010-62345678",
     "１３８００１３８０００"],
)  # fmt: skip
def test_numbers_are_masked_however_they_are_written(number):
    assert with_numbers_masked(f"电话+{number}。") == f"电话+{'•' * (len(number) - 4)}{number[-4:]}。"
    assert number not in with_numbers_masked(number)


@pytest.mark.parametrize(
    "text", ["2024-09-01 08:05:00", "2024-2025-1", "0.12345678901234567", "202301010001"]
)
def test_other_figures_are_left(text):
    assert with_numbers_masked(text) == text


def test_unmarked_columns_are_masked_from_preview_to_case(campus, browse):
    sheet = f"学号,甲,乙,家庭人数\nS1,{ID},{PHONE},4\n{ID},,,3\n"
    upload = receive(campus.office, "answers", SimpleUploadedFile("a.csv", sheet.encode()), campus.round.name)
    wait_for(upload.job)
    client = browse(campus.office)
    seen = [client.get(upload.get_absolute_url()).text]
    confirm(campus.office, upload)
    wait_for(upload.job)
    seen.append(str(Import.objects.values("findings", "left_out").get()))
    seen.append(client.get(reverse("questionnaires:application", args=[campus.own.pk])).text)
    for text in seen:
        assert "•002X" in text
        assert ID not in text
        assert PHONE not in text
    assert PHONE in client.post(reverse("questionnaires:reveal", args=[campus.own.pk])).text


def test_a_student_number_that_looks_like_a_mobile_is_shown(load):
    assert "19307130001" in str(load("roster", "学号,姓名", "19307130001,A").findings["counts"])


def test_a_refusal_that_quotes_a_cell_is_masked(load):
    with pytest.raises(Refusal, match=r"“•+0010”"):
        load("roster", "学号,学籍状态", *(f"S{at},1101051949123100{at}" for at in range(10, 30)))
    assert "19491231" not in Job.objects.get().error
