import io

import pytest
from django.core.management import CommandError, call_command

from apps.tables.models import Import
from tests.cards.exports import counted, export

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(tmp_path):
    def run(kind, text, *options):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        call_command("import", kind, str(path), *options, stdout=(printed := io.StringIO()))
        assert path.exists()
        return printed.getvalue()

    return run


@pytest.mark.parametrize(
    ("text", "option", "value"),
    [
        (export("S1,2024-09-03 12:00,消费,310,食堂"), "--answer", "unit=fen"),
        (export("S1,2024-09-03 12:00,消费,3.10,食堂").replace("学号", "who"), "--column", "number=who"),
    ],
)
def test_an_ambiguous_file_exits_2_and_names_the_option_that_settles_it(run, text, option, value):
    with pytest.raises(CommandError, match=f"{option} {value}") as stopped:
        run("cards", text)
    assert (stopped.value.returncode, Import.objects.count()) == (2, 0)
    assert "Rows used: 1." in run("cards", text, option, value)
    assert counted("student, fen") == [("S1", 310)]


def test_a_list_needs_its_round(run):
    with pytest.raises(CommandError, match="--round NAME") as stopped:
        run("committee", "学号\nS1\n")
    assert stopped.value.returncode == 2


def test_a_refused_file_exits_1(run):
    with pytest.raises(CommandError, match="is empty") as stopped:
        run("roster", "\n")
    assert stopped.value.returncode == 1


def test_rows_left_out_are_printed_with_their_lines(run):
    assert "table.csv:3: “张三” is not an ID number." in run("roster", "学号\nS1\n张三\n")
