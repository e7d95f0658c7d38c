"""Bringing files and small, short-lived tables into DuckDB."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from duckdb import ConstantExpression, DuckDBPyConnection

from hardship.vocabulary import MerchantKind


def literal(path: Path) -> str:
    return str(ConstantExpression(str(path)))


def rows_of(paths: Iterable[Path]) -> str:
    """A query for the rows of Parquet files, each with its file's place among them in `file`."""
    listed = ", ".join(map(literal, paths))
    return f"SELECT *, file_index::BIGINT AS file FROM read_parquet([{listed}], hive_partitioning = false)"


def load_table(
    con: DuckDBPyConnection, name: str, types: Mapping[str, str], rows: Iterable[Sequence[object]]
) -> None:
    """Values must fit their columns: `try_cast` to a large enumeration is very slow where it fails."""
    texts = ([None if each is None else str(each) for each in column] for column in zip(*rows, strict=True))
    columns = list(texts) or [[] for _ in types]
    selected = ", ".join(f"unnest(?::VARCHAR[])::{type} AS {key}" for key, type in types.items())
    con.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS SELECT {selected}", columns)


def load_merchant_kinds(con: DuckDBPyConnection, kinds: Mapping[str, MerchantKind]) -> None:
    """Provide `merchant_kinds(merchant, sells, seller)`, where `seller` numbers them from 0 in name order."""
    types = {"merchant": "VARCHAR", "sells": f"ENUM{tuple(map(str, MerchantKind))}", "seller": "INTEGER"}
    load_table(
        con, "merchant_kinds", types, ((name, kinds[name], at) for at, name in enumerate(sorted(kinds)))
    )


@contextmanager
def temporary_table(con: DuckDBPyConnection, name: str, query: str) -> Iterator[None]:
    """Hold a query's rows for the length of a block. DuckDB spills them to disk if it must."""
    con.execute(f"CREATE OR REPLACE TEMP TABLE {name} AS {query}")
    try:
        yield
    finally:
        con.execute(f"DROP TABLE {name}")
