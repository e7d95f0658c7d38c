from datetime import date

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from apps.portal.simulator import habits, write_campus

LAST_DAY = date(2025, 4, 30)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_seed_decides_every_byte(tmp_path):
    for name, seed in (("first", 1), ("again", 1), ("other", 2)):
        write_campus(tmp_path / name, 40, 20, LAST_DAY, seed)
    assert contents(tmp_path / "first") == contents(tmp_path / "again") != contents(tmp_path / "other")


@pytest.mark.parametrize("encoding", ["gbk", "utf-8-sig", "utf-16"])
def test_another_encoding_holds_the_same_text(tmp_path, encoding, monkeypatch):
    # Several blocks, so that a byte-order mark could repeat.
    monkeypatch.setattr(habits, "STUDENT_DAYS_PER_BLOCK", 500)
    plain = write_campus(tmp_path / "plain", 40, 10, LAST_DAY)
    other = write_campus(tmp_path / "other", 40, 10, LAST_DAY, encoding=encoding)
    assert other.cards.read_text(encoding) == plain.cards.read_text("utf-8")
    assert other.roster.read_text(encoding) == plain.roster.read_text("utf-8")


@pytest.mark.parametrize("last_day", [date(2025, 8, 1), date(2025, 9, 1), date(2024, 2, 29)])
@pytest.mark.parametrize(("students", "days"), [(1, 1), (2, 1), (7, 400)])
def test_any_size_of_campus(tmp_path, students, days, last_day):
    files = write_campus(tmp_path, students, days, last_day)
    assert pd.read_csv(files.roster)["学号"].nunique() == students
    held = pd.to_datetime(pd.read_csv(files.cards)["交易时间"]).dt.date
    assert all(0 <= (last_day - day).days < days for day in held)


@pytest.mark.parametrize("last_day", [date(2025, 7, 31), date(2026, 1, 4)])
def test_the_youngest_entered_in_the_chosen_year(tmp_path, last_day):
    files = write_campus(tmp_path, 8, 365, last_day, year=2025)
    assert files.round_name == "2025-2026"
    assert set(pd.read_csv(files.roster)["学号"] // 10**6) == {2022, 2023, 2024, 2025}


def test_the_command_needs_no_database_and_overwrites_nothing(tmp_path):
    arguments = ["simulate", tmp_path / "campus", "--students", "12", "--days", "5"]
    call_command(*arguments)
    written = contents(tmp_path / "campus")
    assert len(written) == 13
    with pytest.raises(CommandError, match="not empty"):
        call_command(*arguments, "--seed", "1")
    assert contents(tmp_path / "campus") == written


@pytest.mark.parametrize("option", ["--students=0", "--days=99999", "--seed=-1", "--last-day=0001-01-01"])
def test_the_command_names_a_bad_option(tmp_path, option):
    with pytest.raises(CommandError, match=option.split("=")[0]):
        call_command("simulate", tmp_path / "campus", option)
