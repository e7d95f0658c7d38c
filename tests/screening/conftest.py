import csv
from datetime import date

import pytest
from django.core.management import call_command

from apps.campus.rounds import create_round
from apps.portal.simulator import write_campus
from apps.tables.services import import_file

STUDENTS = 300


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_campus(tmp_path_factory.mktemp("campus"), STUDENTS, days=70, last_day=date(2024, 11, 30))


@pytest.fixture
def round(files, office):
    import_file(office, "roster", files.roster)
    import_file(office, "cards", files.cards)
    return create_round(office, files.round_name)


@pytest.fixture
def listed(round, files, office):
    import_file(office, "committee", files.committee, round_name=round.name)
    return round


@pytest.fixture
def export(tmp_path):
    def rows(what, round):
        path = tmp_path / "export.csv"
        call_command("export", what, "--round", round.name, "--to", path)
        assert path.read_bytes().startswith(b"\xef\xbb\xbf")
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    return rows
