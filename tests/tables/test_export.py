import csv
import io
import zipfile
from datetime import date

import pytest
from python_calamine import CalamineWorkbook

from apps.accounts.refusal import Refusal
from apps.tables.export import Column, Table, table_response, write_table

FORMULAS = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "\t1", "＝1", "\x00=1"]


def exported(cells, name):
    table = Table([Column("key", "Heading")], [[cell] for cell in cells])
    return table_response(table, name).content


def csv_cells(cells):
    return [row[0] for row in csv.reader(io.StringIO(exported(cells, "a.csv").decode(), newline=""))]


def test_csv_has_a_bom_keys_and_empty_cells_for_the_unknown():
    cells = ["007", -2.5, 3.0, None, float("nan"), ["a", "b"], date(2024, 9, 3), "a\x07b\nc"]
    assert csv_cells(cells) == ["\ufeffkey", "007", "-2.5", "3", "", "", "a;b", "2024-09-03", "ab\nc"]


def test_csv_text_never_starts_a_formula():
    assert csv_cells(FORMULAS)[1:] == ["'" + each.lstrip("\0") for each in FORMULAS]


def test_xlsx_keeps_text_as_text_without_control_characters():
    content = io.BytesIO(exported(["=1+1", "007", "a\x07\ud800b", -2.5], "a.xlsx"))
    assert b"<f>" not in zipfile.ZipFile(content).read("xl/worksheets/sheet1.xml")
    content.seek(0)
    rows = CalamineWorkbook.from_filelike(content).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows == [["Heading"], ["=1+1"], ["007"], ["ab"], [-2.5]]


def test_a_file_name_cannot_break_its_header():
    response = table_response(Table([], []), "a\r\n/b.csv")
    assert response["Content-Disposition"] == 'attachment; filename="a---b.csv"'


def test_a_failed_export_leaves_the_old_file(tmp_path):
    def rows():
        yield ["new"]
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(Refusal, match="No space left"):
        write_table(Table([Column("key", "")], rows()), path)
    assert path.read_text() == "old"
