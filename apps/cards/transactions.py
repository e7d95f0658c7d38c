"""The SQL that shows card files as one view: attached to students, classified, and overlaps counted once."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import date, timedelta
from itertools import chain

from duckdb import DuckDBPyConnection

from apps.accounts.digests import digest
from apps.cards.credits import credited_amounts
from apps.cards.holdings import distinct_files
from apps.cards.models import CardFile, Meaning
from apps.cards.numbers import card_owners
from apps.cards.row_types import Meanings
from hardship.cards.tables import load_table, rows_of
from hardship.vocabulary import RowKind

# A refund of what was bought at that place within so many days is a real one, whatever its amount.
REFUND_DAYS = 30

_COLUMNS = "student, moment, kind, fen, merchant, category"
_NOTHING = """
    SELECT NULL::student AS student, NULL::TIMESTAMP AS moment, NULL::kind AS kind, 0::BIGINT AS fen,
           ''::VARCHAR AS merchant, ''::VARCHAR AS category
    WHERE false
"""
# Each (student, minute, kind, fen, merchant) is taken from the file that has it most; of equals, the oldest.
_SETTLE_OVERLAPS = f"""
    CREATE OR REPLACE TEMP TABLE settled AS
    WITH shared AS NOT MATERIALIZED (
        SELECT *, date_trunc('minute', moment) AS minute, coalesce(merchant, '') AS place FROM ({{rows}})
    ), winners AS (
        SELECT student, minute, kind, fen, place, arg_max(file, (times << 32) - file) AS file
        FROM (SELECT student, minute, kind, fen, place, file, count(*) AS times FROM shared GROUP BY ALL)
        GROUP BY ALL
    )
    SELECT {_COLUMNS} FROM shared SEMI JOIN winners USING (student, minute, kind, fen, place, file)
"""
_FIND_LOOKALIKES = f"""
    CREATE OR REPLACE TEMP TABLE lookalikes AS
    SELECT student, fen, list(struct_pack(moment, merchant)) AS bought
    FROM ({{rows}}) SEMI JOIN credits USING (student, fen) WHERE kind = '{RowKind.PURCHASE}' GROUP BY ALL
"""
_MARK_CREDITS = f"""
    SELECT * EXCLUDE (since, bought) REPLACE (
        CASE WHEN since IS NULL OR moment < since OR kind = '{RowKind.PURCHASE}' THEN kind
             WHEN kind = '{RowKind.REFUND}' AND len([
                 1 FOR sale IN bought IF sale.moment BETWEEN moment - INTERVAL {REFUND_DAYS} DAYS AND moment
                     AND sale.merchant IS NOT DISTINCT FROM merchant
             ]) > 0 THEN kind
             ELSE '{RowKind.SUBSIDY}'::kind END AS kind
    )
    FROM ({{rows}}) LEFT JOIN credits USING (student, fen) LEFT JOIN lookalikes USING (student, fen)
"""

Days = Mapping[CardFile, Collection[str]]  # Which days to read from each file.


class Transactions:
    """Those students' rows, or all holders'. The database is read once, so that all that follows agrees."""

    def __init__(self, numbers: Collection[str] | None) -> None:
        self.numbers = None if numbers is None else sorted(set(numbers))
        self.files, self.meanings = distinct_files(), Meanings()
        self.owners, self.credits = card_owners(), credited_amounts()
        by_day = defaultdict(list)
        for number, fen, since in self.credits:
            by_day[since.isoformat()].append((number, fen))
        self._credit_digests = {day: digest([day, by_day[day]]) for day in sorted(by_day)}

    def between(self, first: str, last: str) -> Days:
        days = {file: [day for day in file.rows_by_day if first <= day <= last] for file in self.files}
        return {file: held for file, held in days.items() if held}

    def kinds_of_row(self, files: Collection[CardFile]) -> list[tuple[str, str]]:
        meanings = {name: self.meanings(name) for file in files for name in file.rows_by_type}
        return sorted((name, each.value) for name, each in meanings.items() if each and each != Meaning.ADMIN)

    def tables(self) -> list[object]:
        """What `prepare` loads, apart from `kinds_of_row` and the credits."""
        return [self.numbers, self.owners, self.meanings.stated]

    def credits_until(self, day: str) -> list[str]:
        """Digests of the credits that rows up to that day could be. A later one changes none of them."""
        return [each for since, each in self._credit_digests.items() if since <= day]

    def prepare(self, con: DuckDBPyConnection) -> None:
        """Load the small tables that `script` needs. Students group faster as an enumeration than as text."""
        con.execute(f"CREATE TYPE kind AS ENUM{tuple(map(str, RowKind))}")
        if self.numbers is None:
            con.execute("CREATE TYPE student AS VARCHAR")
        else:
            load_table(con, "wanted", {"number": "VARCHAR"}, zip(self.numbers))
            con.execute("CREATE TYPE student AS ENUM (SELECT number FROM wanted ORDER BY number)")
        # Many campuses print the student number on the card, and have no table of cards.
        owners = {number: number for number in self.numbers or ()} | self.owners
        everyone = chain(owners, owners.values(), (credit[0] for credit in self.credits))
        wanted = {number: number for number in (everyone if self.numbers is None else self.numbers)}
        holders = ((holder, wanted.get(holder), wanted.get(owner)) for holder, owner in owners.items())
        credits = (credit for credit in self.credits if credit[0] in wanted)
        load_table(con, "holders", {"holder": "VARCHAR", "numbered": "student", "owner": "student"}, holders)
        load_table(con, "types", {"type": "VARCHAR", "meaning": "kind"}, self.kinds_of_row(self.files))
        load_table(con, "credits", {"student": "student", "fen": "BIGINT", "since": "DATE"}, credits)

    def script(self, days: Days) -> str:
        """Statements that make the view `transactions`, of the days from the first named to the last."""
        held = Counter(day for each in days.values() for day in each)
        shared = sorted(day for day in held if held[day] > 1)
        on_shared_days = f"moment::DATE IN (SELECT unnest({shared}::DATE[]))"
        statements, parts = [], []
        if len(shared) < len(held):
            alone = self._rows(days) + (f" AND NOT {on_shared_days}" if shared else "")
            parts.append(f"SELECT {_COLUMNS} FROM ({alone})")
        if shared:
            sharing = {file: both for file in days if (both := set(shared).intersection(days[file]))}
            statements.append(_SETTLE_OVERLAPS.format(rows=f"{self._rows(sharing)} AND {on_shared_days}"))
            parts.append("FROM settled")
        query = " UNION ALL ".join(parts) or _NOTHING
        if held and self.credits_until(max(held)):
            earlier = date.fromisoformat(min(held)) - timedelta(REFUND_DAYS)
            statements.append(_FIND_LOOKALIKES.format(rows=self._rows(self.between(str(earlier), max(held)))))
            query = _MARK_CREDITS.format(rows=query)
        return ";".join([*statements, f"CREATE OR REPLACE VIEW transactions AS {query}"])

    def _rows(self, days: Days) -> str:
        negative = [at for at, file in enumerate(days) if self.meanings.purchase_sign(file) < 0]
        spent = f"if(file IN {negative}, -fen, fen)" if negative else "fen"
        if self.numbers is None:
            join, student = "LEFT JOIN", "coalesce(if(is_card, owner, NULL), holder)"
        else:
            join, student = "JOIN", "if(is_card, owner, numbered)"
        is_refund = f"meaning = '{RowKind.PURCHASE}' AND {spent} < 0"
        return f"""
            SELECT file, {student} AS student, moment, abs(fen) AS fen, merchant, category,
                   if({is_refund}, '{RowKind.REFUND}'::kind, meaning) AS kind
            FROM ({rows_of(file.path for file in days)})
            JOIN types USING (type) {join} holders USING (holder)
            WHERE student IS NOT NULL AND moment >= '{min(map(min, days.values()))}'
              AND moment <= '{max(map(max, days.values()))} 23:59:59'
        """
