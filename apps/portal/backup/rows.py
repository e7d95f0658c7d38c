"""A table as lines of JSON that mean the same on SQLite and PostgreSQL.

Django's own serialisers cut times to milliseconds, confuse JSON's null with SQL's, and save row by row.
"""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from apps.portal.backup.archive import Table

BATCH = 1000
# JSON has these as they are. A JSONField travels as its text, unparsed.
_PLAIN = (
    *(models.BooleanField, models.CharField, models.FloatField),
    *(models.IntegerField, models.JSONField, models.TextField),
)


def fields_of(model: type[models.Model]) -> dict[str, "models.Field[Any, Any]"]:
    stored = [each for each in model._meta.local_concrete_fields if not each.generated]
    return {str(each.column): each for each in stored}


def describe(model: type[models.Model]) -> Table:
    return Table(columns=list(fields_of(model)), rows=model._base_manager.count(), last_id=_last_id(model))


def dump(model: type[models.Model]) -> Iterator[bytes]:
    columns = [
        Cast(each.attname, models.TextField()) if isinstance(each, models.JSONField) else each.attname
        for each in fields_of(model).values()
    ]
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_as_text).encode
    while batch := list(islice(rows, BATCH)):
        yield "".join(encode(row) + "\n" for row in batch).encode()


def load(model: type[models.Model], table: Table, lines: Iterable[bytes]) -> None:
    quote = connection.ops.quote_name
    name = quote(model._meta.db_table)
    target = f"{name} ({', '.join(map(quote, table['columns']))})"
    rows = _stored(model, table["columns"], lines)
    with connection.cursor() as cursor:
        # A migration may have put rows there, which the backup has too.
        cursor.execute(f"DELETE FROM {name}")
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
            cursor.execute(f"ANALYZE {name}")
        else:
            places = ", ".join(["%s"] * len(table["columns"]))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", rows)  # type: ignore[arg-type]
    if table["last_id"]:
        _set_last_id(model, table["last_id"])


def _as_text(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _stored(model: type[models.Model], columns: list[str], lines: Iterable[bytes]) -> Iterator[list[Any]]:
    fields = fields_of(model)
    typed = [(at, fields[column]) for at, column in enumerate(columns) if not _is_plain(fields[column])]
    for line in lines:
        row = json.loads(line.decode())
        for at, field in typed:
            if row[at] is not None:
                row[at] = field.get_db_prep_save(field.to_python(row[at]), connection)
        yield row


def _is_plain(field: "models.Field[Any, Any]") -> bool:
    return (
        _is_plain(field.target_field) if isinstance(field, models.ForeignKey) else isinstance(field, _PLAIN)
    )


def _last_id(model: type[models.Model]) -> int | None:
    if not model._meta.auto_field:
        return None
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _serial(model))
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        counted = cursor.fetchone()[0]
    highest = model._base_manager.aggregate(id=models.Max("pk"))["id"]
    return max(counted or 0, highest or 0)


def _set_last_id(model: type[models.Model], last_id: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_serial(model), last_id])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last_id])


def _serial(model: type[models.Model]) -> list[str]:
    return [connection.ops.quote_name(model._meta.db_table), str(model._meta.pk.column)]
