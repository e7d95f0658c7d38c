from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection, transaction

from apps.committee import imported
from apps.committee.models import ImportedLevel
from apps.outcomes.results import release, result_for_student
from tests.outcomes.steps import apply
from tests.tables.importing import run_import


@pytest.mark.django_db(transaction=True)
def test_a_release_during_an_import_turns_down_nobody_whom_it_lists(campus, monkeypatch):
    apply(campus, campus.own)
    run_import(campus.office, "committee", "学号,困难等级\nS2,困难", round_name=campus.round.name)
    level, releases = campus.round.levels.first(), []

    def release_elsewhere():
        try:
            release(campus.office, campus.round)
        finally:
            connection.close()

    def between_reading_and_writing(_stale):
        releases.append(pool.submit(release_elsewhere))
        wait(releases, timeout=0.5)
        return []

    monkeypatch.setattr(imported, "batches", between_reading_and_writing)
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        source = campus.round.imported_lists.get()
        ImportedLevel.objects.create(source=source, enrolment=campus.own, level=level)
        imported.rebuild_listings(campus.round)
    releases[0].result()

    assert result_for_student(campus.own).level == level
