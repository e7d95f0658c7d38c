"""Writing a run with its results and flags."""

from collections.abc import Sequence

from django.db import connection

from apps.screening.models import RaisedFlag, Result, Run


def save_run(run: Run, results: Sequence[tuple[Result, Sequence[str]]]) -> None:
    run.save()
    for result, _flags in results:
        result.run = run
    Result.objects.bulk_create([result for result, _flags in results], batch_size=1000)
    RaisedFlag.objects.bulk_create(RaisedFlag.on(result, flag) for result, flags in results for flag in flags)
    # Until its statistics are renewed, a database plans each queue as if the run had no rows.
    with connection.cursor() as cursor:
        for model in (Result, RaisedFlag):
            cursor.execute(f"ANALYZE {model._meta.db_table}")
