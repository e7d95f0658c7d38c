"""Any table, as people save it. The table of card numbers stands in for every kind."""

import gzip
import io
import zipfile

import pytest
import xlsxwriter
import xlwt

from apps.accounts.refusal import Refusal
from apps.campus.models import Student
from apps.cards.numbers import CardNumberImporter, card_owners
from apps.tables import unpacking
from apps.tables.models import Import
from apps.tables.services import Ambiguous
from tests.tables.importing import reasons

KIND = "card-numbers"
TABLE = "卡号,学号\n0771,0021001\n0772,0021002\n"
OWNERS = {"0771": "0021001", "0772": "0021002"}


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(*rows):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return stream.getvalue()


def far_cell():
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "卡号")
        sheet.write("XFD1048576", "x")
    return stream.getvalue()


def old_workbook(*rows):
    stream, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("名单")
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(stream)
    return stream.getvalue()


SAVED = {
    **{encoding: TABLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "gbk", "utf-16")},
    "tabs": TABLE.replace(",", "\t"),
    "semicolons": TABLE.replace(",", ";"),
    "crlf": TABLE.replace("\n", "\r\n"),
    "cr": TABLE.replace("\n", "\r"),
    "title and total": f"一卡通名单\n\n{TABLE}合计,2\n",
    "padded": TABLE.replace(",", " \t, "),
    "padded with NULs": TABLE.replace(",", "\0\0,"),
    "full width": TABLE.replace("0", "０"),
    "kept as text": '卡号,学号\n"=""0771""",\'0021001\n0772,0021002.0',
    "repeated headings": TABLE.replace("0772", "卡号,学号\n0772"),
    "gz": gzip.compress(TABLE.encode()),
    "zip with clutter": zipped({"a/cards.csv": TABLE, "a/.DS_Store": b"\0", "note.pdf": "%PDF"}),
    "xls": old_workbook(["名单"], *(line.split(",") for line in TABLE.split())),
    "xlsx": workbook(["名单"], *(line.split(",") for line in TABLE.split())),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(load, saved):
    load(SAVED[saved])
    assert card_owners() == OWNERS


REFUSED = {
    "is empty": "\n\n",
    "headings but no rows": "卡号,学号\n",
    "no headings": "0771,0021001\n0772,0021002\n",
    "cannot be read as a table": b"%PDF-1.7\n",
    "save it as .xlsx": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01",
    "damaged, cut short": gzip.compress(TABLE.encode())[:-9],
    "Line 4 .* never closed": TABLE + '"0773,0021003\n0774,0021004\n',
    "packed too many times": gzip.compress(gzip.compress(gzip.compress(gzip.compress(TABLE.encode())))),
    "up to 1000 columns": "卡号,学号" + ",x" * 1000 + "\n1,2\n",
    "up to 500 files": zipped({f"{at}.csv": TABLE for at in range(unpacking.MAX_MEMBERS + 1)}),
    "too large to open": far_cell(),
    "table.csv cannot be read": zipped({"xl/workbook.xml": "<"}),
    "b.csv cannot be read": zipped({"a.csv": TABLE, "b.csv": b"%PDF"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_its_cause_and_leaves_nothing(load, data_dir, cause):
    with pytest.raises(Refusal, match=cause):
        load(REFUSED[cause])
    assert (card_owners(), Import.objects.count(), list((data_dir / "tmp").iterdir())) == ({}, 0, [])


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda raw: zipped({"a.csv": raw})])
def test_the_size_limit_holds_once_unpacked(load, monkeypatch, pack):
    monkeypatch.setattr(CardNumberImporter, "max_bytes", 1024)
    with pytest.raises(Refusal, match="Split it"):
        load(pack(TABLE.encode() * 100))


def test_rows_left_out_have_their_line_and_reason(load):
    assert reasons(load(TABLE + "0773,\n0774,张三\n0775,0021005,extra\n")) == {
        4: "“Student number” is empty.",
        5: "“张三” is not an ID number.",
        6: "This row has more cells than there are headings.",
    }
    assert card_owners() == OWNERS


def test_many_unreadable_rows_are_asked_about_with_one_of_them_as_the_example(load):
    table = TABLE + "小计,2\n" + "0774,张三\n" * 11
    with pytest.raises(Ambiguous, match=r"11 of 14 rows cannot be read\. Line 5, for one: “张三”"):
        load(table)
    assert load(table, {"unreadable": "skip"}).report.left_out == 12


def test_a_name_that_starts_like_a_total_is_a_student(load):
    load("name,student id\nSum Wai,S1\nSum,1\n", kind="roster")
    assert list(Student.objects.values_list("name", flat=True)) == ["Sum Wai"]


@pytest.mark.parametrize(
    "table", [TABLE + "0773,2.02101E+11\n", workbook(["卡号", "学号"], *OWNERS.items(), ["0773", 2.02101e17])]
)
def test_a_ruined_number_is_asked_about(load, asked, table):
    assert asked(table) == ["ruined"]
    load(table, {"ruined": "skip"})
    assert card_owners() == OWNERS


@pytest.mark.parametrize(("answer", "owner"), [("same", "0021001"), ("different", "21001")])
def test_lost_zeros_are_asked_about(load, asked, answer, owner):
    load("学号\n0021001\n", kind="roster")
    assert asked("卡号,学号\n7,21001\n") == ["zeros"]
    load("卡号,学号\n7,21001\n", {"zeros": answer})
    assert card_owners() == {"7": owner}


def test_an_old_workbooks_numbers_are_student_numbers(load):
    load(old_workbook(["学号", "姓名", "年级"], [202400000001, "学生甲", 2024]), kind="roster")
    assert list(Student.objects.values_list("number", "name", "entry_year")) == [
        ("202400000001", "学生甲", 2024)
    ]


def roster_of(names, encoding):
    table = "student_id,name\n" + "".join(f"2024000{at},{name}\n" for at, name in enumerate(names))
    return table.encode(encoding)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["黄敏", "刘洋"], "gb18030"),
        (["张三\0\0"], "gb18030"),
        (["Éric"], "cp1252"),
        (["Zoë", "Núñez"], "cp1252"),
        (["José", "Ｌｉ", "覃燚"], "utf-8"),
        (["雷玥", "一丁𠀀"], "utf-16"),
    ],
)
def test_the_names_in_a_tiny_file_are_read_as_written(load, names, encoding):
    load(roster_of(names, encoding), kind="roster")
    assert list(Student.objects.values_list("name", flat=True)) == [name.strip("\0") for name in names]


def test_a_file_too_short_to_show_its_encoding_is_asked_about(load):
    table = roster_of(["雷玥"], "gb18030")
    with pytest.raises(Ambiguous) as stopped:
        load(table, kind="roster")
    assert dict(stopped.value.questions[0].choices) == {"cp1252": "À×«h", "gb18030": "雷玥"}
    load(table, {"encoding": "gb18030"}, kind="roster")
    assert Student.objects.get().name == "雷玥"


def test_a_workbook_with_merged_cells_and_empty_and_hidden_pages(load):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        book.add_worksheet("空")
        sheet, hidden = book.add_worksheet("名单"), book.add_worksheet("旧")
        sheet.write_row("B3", ["学院", "学号"])
        sheet.merge_range("B5:B6", "理学院")
        sheet.write_column("C5", ["S1", "S2", "张三", "S3"])
        hidden.write_column("A1", ["学号", "S9"])
        hidden.hide()
    upload = load(stream.getvalue(), kind="roster")
    assert dict(Student.objects.values_list("number", "college__name")) == {
        "S1": "理学院",
        "S2": "理学院",
        "S3": None,
    }
    assert upload.rows_left_out == [("table.csv [名单]", 7, "“张三” is not an ID number.")]
