"""One student's rows in the card files: finding them, and rewriting the files without them."""

import hashlib
import os
import shutil
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from copy import copy
from datetime import date, datetime, time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext

from apps.accounts.refusal import Refusal
from apps.cards.models import CardFile
from apps.cards.numbers import card_owners
from apps.cards.row_types import Meanings
from apps.cards.staging import SCHEMA, write_parquet

Choice = Callable[[pa.Table], pa.ChunkedArray]
BATCH_ROWS = 500_000


def cards_of(numbers: Collection[str]) -> set[str]:
    """The cards whose rows count as theirs. By default, a card bears its owner's number."""
    owners = {number: number for number in numbers} | card_owners()
    return {card for card, owner in owners.items() if owner in numbers}


def held_by(numbers: Collection[str]) -> Choice:
    cards, students = (pa.array(sorted(each), pa.string()) for each in (cards_of(numbers), numbers))
    return lambda rows: pc.if_else(
        rows["is_card"], pc.is_in(rows["holder"], cards), pc.is_in(rows["holder"], students)
    )


def before(day: date) -> Choice:
    return lambda rows: pc.less(rows["moment"], pa.scalar(datetime.combine(day, time()), pa.timestamp("ms")))


def chosen_rows(file: CardFile, choice: Choice) -> Iterator[dict[str, Any]]:
    for rows in _tables(file):
        yield from rows.filter(choice(rows)).to_pylist()


@contextmanager
def rewritten(
    files: Collection[CardFile], without: Choice, progress: Callable[[float], None] = lambda _share: None
) -> Iterator[Callable[[], None]]:
    """Writes new files aside, and gives the function that swaps them in, within the caller's transaction.

    A new file has a new name and the old one goes after the commit, so a crash leaves one or the other whole.
    """
    with TemporaryDirectory(dir=settings.DATA_DIR / "tmp") as scratch:
        successors = {}
        for done, file in enumerate(files):
            progress(done / len(files))
            if any(pc.any(without(rows)).as_py() for rows in _tables(file, ["holder", "is_card", "moment"])):
                successors[file] = _rewrite(file, without, Path(scratch))
        try:
            yield partial(_swap, successors, Path(scratch))
        except BaseException:
            for new in successors.values():
                if not CardFile.objects.filter(stored_as=new.stored_as).exists():
                    new.path.unlink(missing_ok=True)
            raise


def _tables(file: CardFile, columns: list[str] | None = None) -> Iterator[pa.Table]:
    file.require_rows()
    with pq.ParquetFile(file.path) as parquet:
        for batch in parquet.iter_batches(BATCH_ROWS, columns=columns):
            yield pa.Table.from_batches([batch])


def _rewrite(file: CardFile, without: Choice, scratch: Path) -> CardFile:
    days: Counter[str] = Counter()
    signs: defaultdict[str, Counter[int]] = defaultdict(Counter)

    def kept() -> Iterator[pa.Table]:
        for table in _tables(file):
            # Names are plain text here and encoded afresh: a carried-over dictionary would still hold theirs.
            rows = table.filter(pc.invert(without(table)))
            keys = {
                "day": rows["moment"].cast(pa.date32()),
                "type": rows["type"],
                "sign": pc.sign(rows["fen"]),
            }
            for each in pa.table(keys).group_by(list(keys)).aggregate([([], "count_all")]).to_pylist():
                days[each["day"].isoformat()] += each["count_all"]
                signs[each["type"]][each["sign"]] += each["count_all"]
            yield rows.cast(SCHEMA)

    new, meanings = copy(file), Meanings()
    new.stored_as = uuid.uuid4()
    path = scratch / new.path.name
    write_parquet(kept(), path)
    with path.open("r+b") as stream:
        new.digest = hashlib.file_digest(stream, "sha256").hexdigest()
        os.fsync(stream.fileno())
    new.rows, new.rows_by_day = days.total(), dict(sorted(days.items()))
    new.rows_by_type = {name: [count.total(), count[1], count[-1]] for name, count in signs.items()}
    # Otherwise the others' refunds could turn into purchases.
    if meanings.purchase_sign(new) != meanings.purchase_sign(file):
        new.stated_sign = meanings.purchase_sign(file)
    return new


def _swap(successors: dict[CardFile, CardFile], scratch: Path) -> None:
    for old, new in successors.items():
        if not CardFile.objects.filter(pk=old.pk, stored_as=old.stored_as).delete()[0]:
            raise Refusal(gettext("An import was undone while its cards were being read. Try again."))
        if new.rows:
            new.save(force_insert=True)
            shutil.move(scratch / new.path.name, new.path)
        # So that the sweep knows it for ours, should this process die before deleting it.
        old.path.touch()
        transaction.on_commit(partial(old.path.unlink, missing_ok=True), robust=True)
