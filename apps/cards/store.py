"""The card files as one DuckDB view: attached to students, classified, cut, and overlaps counted once."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
from django.conf import settings
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.cards.credits import credited_amounts
from apps.cards.holdings import distinct_files
from apps.cards.models import CardFile, Meaning
from apps.cards.numbers import card_owners
from apps.cards.row_types import Meanings
from hardship.vocabulary import RowKind

MEMORY_LIMIT = "2GB"

_COLUMNS = "student, moment, kind, fen, merchant, category, balance"
_NOTHING = """
    SELECT ''::VARCHAR AS student, NULL::TIMESTAMP AS moment, ''::VARCHAR AS kind, 0::BIGINT AS fen,
           ''::VARCHAR AS merchant, ''::VARCHAR AS category, 0::BIGINT AS balance
    WHERE false
"""
# Each (student, minute, kind, fen, merchant) is taken from the file that has it most; of equals, the oldest.
_SETTLE_OVERLAPS = f"""
    CREATE TEMP TABLE settled AS
    WITH shared AS NOT MATERIALIZED (
        SELECT *, date_trunc('minute', moment) AS minute, coalesce(merchant, '') AS place
        FROM kept WHERE {{on_shared_days}}
    ), winners AS (
        SELECT student, minute, kind, fen, place, arg_max(file, (times << 32) - file) AS file
        FROM (SELECT student, minute, kind, fen, place, file, count(*) AS times FROM shared GROUP BY ALL)
        GROUP BY ALL
    )
    SELECT {_COLUMNS} FROM shared SEMI JOIN winners USING (student, minute, kind, fen, place, file)
"""
# A refund of what was bought at that place in the last 30 days is a real one, whatever its amount.
_MARK_CREDITS = f"""
    SELECT * EXCLUDE (since, bought) REPLACE (
        CASE WHEN since IS NULL OR moment < since OR kind = '{RowKind.PURCHASE}' THEN kind
             WHEN kind = '{RowKind.REFUND}' AND len([
                 1 FOR sale IN bought IF sale.moment BETWEEN moment - INTERVAL 30 DAYS AND moment
                     AND sale.merchant IS NOT DISTINCT FROM merchant
             ]) > 0 THEN kind
             ELSE '{RowKind.SUBSIDY}' END AS kind
    )
    FROM ({{rows}}) LEFT JOIN credits USING (student, fen) LEFT JOIN lookalikes USING (student, fen)
"""
_FIND_LOOKALIKES = f"""
    CREATE TEMP TABLE lookalikes AS
    SELECT student, fen, list(struct_pack(moment, merchant)) AS bought
    FROM kept SEMI JOIN credits USING (student, fen) WHERE kind = '{RowKind.PURCHASE}' GROUP BY ALL
"""


@contextmanager
def open_transactions(
    numbers: Collection[str] | None = None, dates: tuple[date, date] = (date.min, date.max)
) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the view `transactions`: of those students (or all holders), on those days."""
    first, last = (day.isoformat() for day in dates)
    days = {file: [day for day in file.rows_by_day if first <= day <= last] for file in distinct_files()}
    files = [file for file in days if days[file]]
    shared = [day for day, held in Counter(day for each in days.values() for day in each).items() if held > 1]
    with (
        _noticing_undo(files),
        TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as spill,
        _connect(spill) as con,
    ):
        query = _NOTHING
        if files:
            _view_kept_rows(con, files, numbers, f"moment >= '{first}' AND moment <= '{last} 23:59:59'")
            query = f"SELECT {_COLUMNS} FROM kept"
        if shared:
            on_shared_days = f"list_contains({sorted(shared)}::DATE[], moment::DATE)"
            con.execute(_SETTLE_OVERLAPS.format(on_shared_days=on_shared_days))
            query += f" WHERE NOT {on_shared_days} UNION ALL FROM settled"
        if files and (credited := credited_amounts()):
            _load(con, "credits", {"student": "string", "fen": "int64", "since": "date32"}, credited)
            con.execute(_FIND_LOOKALIKES)
            query = _MARK_CREDITS.format(rows=query)
        con.execute(f"CREATE VIEW transactions AS {query}")
        yield con


@contextmanager
def _noticing_undo(files: Sequence[CardFile]) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError, Refusal):
        if CardFile.objects.filter(pk__in=[file.pk for file in files]).count() == len(files):
            raise
        raise Refusal(gettext("An import was undone while its cards were being read. Try again.")) from None


def _connect(spill: str) -> duckdb.DuckDBPyConnection:
    con = duckdb.connect(
        config={
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": spill,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "preserve_insertion_order": False,
        }
    )
    con.execute("SET enable_progress_bar = false")
    return con


def _view_kept_rows(
    con: duckdb.DuckDBPyConnection, files: Sequence[CardFile], numbers: Collection[str] | None, when: str
) -> None:
    if lost := next((file for file in files if not file.path.is_file()), None):
        message = gettext(
            "The rows of %(file)s are missing from the data folder. Restore it, or undo that import."
        )
        raise Refusal(message % {"file": lost.name})
    meanings = Meanings()
    types = [
        (index, name, meaning.value, sign)
        for index, (file, sign) in enumerate((file, meanings.purchase_sign(file)) for file in files)
        for name in file.rows_by_type
        if (meaning := meanings(name)) not in (None, Meaning.ADMIN)
    ]
    _load(con, "types", {"file": "int64", "type": "string", "meaning": "string", "sign": "int64"}, types)
    _load(con, "holders", {"holder": "string", "is_card": "bool", "owner": "string"}, _holders(numbers))
    paths = ", ".join(str(duckdb.ConstantExpression(str(file.path))) for file in files)
    con.execute(f"""
        CREATE VIEW kept AS
        SELECT file, coalesce(owner, holder) AS student, moment, abs(fen) AS fen, merchant, category, balance,
               CASE WHEN meaning = '{RowKind.PURCHASE}' AND fen * sign < 0 THEN '{RowKind.REFUND}'
                    ELSE meaning END AS kind
        FROM (SELECT *, file_index::BIGINT AS file FROM read_parquet([{paths}], hive_partitioning = false))
        JOIN types USING (file, type)
        {"LEFT" if numbers is None else "INNER"} JOIN holders USING (holder, is_card)
        WHERE {when}
    """)


def _holders(numbers: Collection[str] | None) -> list[tuple[str, bool, str]]:
    owners = card_owners()
    if numbers is None:
        return [(card, True, owner) for card, owner in owners.items()]
    wanted = set(numbers)
    # Many campuses print the student number on the card, and have no table of cards.
    owners = {number: number for number in wanted} | owners
    by_card = [(card, True, owner) for card, owner in owners.items() if owner in wanted]
    return [(number, False, number) for number in wanted] + by_card


def _load(
    con: duckdb.DuckDBPyConnection, name: str, types: dict[str, str], rows: Sequence[Sequence[object]]
) -> None:
    columns = {key: pa.array([row[at] for row in rows], kind) for at, (key, kind) in enumerate(types.items())}
    con.from_arrow(pa.table(columns)).create(name)
