import csv

from apps.campus.national_ids import is_national_id
from apps.campus.rounds import round_named
from apps.portal.simulator import write_campus
from apps.questionnaires import evidence
from apps.questionnaires.models import Application
from apps.questionnaires.shipped import SHIPPED_FORM
from apps.questionnaires.versions import current_version
from apps.tables.services import import_file


def test_the_answers_and_the_agency_list_load_as_they_are(office, tmp_path):
    files = write_campus(tmp_path / "campus", 1000, 1)
    import_file(office, "roster", files.roster)
    for source in (files, files.samples):
        for kind, path in (("answers", source.answers), ("special-groups", source.special_groups)):
            assert import_file(office, kind, path, round_name=files.round_name).report.left_out == 0
    round = round_named(files.round_name)
    sheets = evidence.sheets(round)
    listed = {row[0] for row in csv.reader(files.committee.read_text("utf-8").splitlines())}
    assert current_version(round).form == SHIPPED_FORM
    assert 250 < len(sheets) < 350
    assert 0.7 < len(sheets.keys() & listed) / len(sheets) < 0.9
    assert 0 < sum(sheet.contradicted for sheet in sheets.values()) < 20
    assert 30 < round.enrolments.filter(evidence.in_special_group(round)).count() < 100
    numbers = [each.answers["national_id"] for each in Application.objects.all()]
    assert len(set(numbers)) == len(sheets)
    assert all(is_national_id(number) and number.startswith("999999") for number in numbers)
