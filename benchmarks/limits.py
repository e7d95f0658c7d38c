"""Files past each limit of docs/limits.md, tried under a memory cap: `python benchmarks/limits.py`.

Each is made here, and given to the product in a process of its own. Exits 1 unless all end as they should.
"""

import argparse
import gzip
import os
import resource
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter
import xlwt  # type: ignore[import-untyped]

MEGABYTE = 1024**2
AIDPORTAL = [sys.executable, "-m", "aidportal"]
SHEET = "xl/worksheets/sheet1.xml"
HEADINGS = "学号,交易时间,交易金额,商户名称\n"
ROW = "S1,2024-09-03 12:00:00,8.00,{}\n"
OPEN_TEMPLATE = """
import pathlib, sys
from apps.accounts.refusal import Refusal
from apps.outcomes.paperwork.workbooks import shape_of
try:
    shape_of(pathlib.Path({path!r}).read_bytes())
except Refusal as refusal:
    sys.exit(str(refusal))
"""


def sparse(path: Path, size: int) -> None:
    with path.open("wb") as stream:
        stream.truncate(size)


def text(path: Path, content: str) -> None:
    path.write_text(content, "utf_8")


def gzip_bomb(path: Path, megabytes: int) -> None:
    path.write_bytes(gzip.compress(b"0,0\n" * (MEGABYTE // 4)) * megabytes)


def zipped(path: Path, members: dict[str, Iterable[bytes]]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, blocks in members.items():
            with archive.open(name, "w") as member:
                member.writelines(blocks)


def nested(path: Path, depth: int) -> None:
    content = HEADINGS.encode()
    for _ in range(depth):
        content = gzip.compress(content)
    path.write_bytes(content)


def workbook(path: Path, rows: Iterable[bytes] = (), after: bytes = b"", shared: str = "S1") -> None:
    """Two headings and a row, then the given XML among the rows and after them."""
    plain = BytesIO()
    with xlsxwriter.Workbook(plain) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["学号", "姓名"])
        sheet.write_row(1, 0, ["S1", "shared"])
    with zipfile.ZipFile(plain) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/sharedStrings.xml"] = parts["xl/sharedStrings.xml"].replace(b">shared<", f">{shared}<".encode())
    start, end, rest = parts[SHEET].partition(b"</sheetData>")
    zipped(path, {name: [part] for name, part in parts.items()} | {SHEET: [start, *rows, end, after, rest]})


def far_corner_xls(path: Path) -> None:
    book = xlwt.Workbook()
    for page in range(20):
        sheet = book.add_sheet(str(page))
        sheet.write(0, 0, "学号")
        sheet.write(65535, 255, "x")
    book.save(path)


def cell_at(name: str, row: int) -> list[bytes]:
    return [f'<row r="{row}"><c r="{name}{row}"><v>1</v></c></row>'.encode()]


def repeated(cells: bytes, rows: int) -> list[bytes]:
    return [(b"<row>" + cells + b"</row>") * 100] * (rows // 100)


NUMBER, SHARED = b"<c><v>1</v></c>", b'<c t="s"><v>3</v></c>'
MERGED = b'<mergeCells count="1"><mergeCell ref="A3:XFD1048576"/></mergeCells>'
FOOTER = '<row r="3"><c r="A3" t="inlineStr"><is><t>签字：</t></is></c></row>'.encode()
FORMATTED = b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'
LINKED = b'<hyperlinks><hyperlink ref="A3:XFD1048576" location="A1"/></hyperlinks>'

# The kind of import, how the file is made, and words of the refusal; none where the file should be taken.
TRIALS: dict[str, tuple[str, Callable[[Path], None], str]] = {
    "201 MB roster": ("roster", partial(sparse, size=201 * MEGABYTE), "more than 200"),
    "9 GB card file": ("cards", partial(sparse, size=9 * 1024 * MEGABYTE), "more than 8"),
    "gzip of 10 GB": ("roster", partial(gzip_bomb, megabytes=10_240), "more than 200"),
    "zip of 300 MB": ("roster", partial(zipped, members={"a": [bytes(MEGABYTE)] * 300}), "more than 200"),
    "zip of 501 files": (
        "roster",
        partial(zipped, members={f"{n}.csv": [] for n in range(501)}),
        "500 files",
    ),
    "packed 5 deep": ("roster", partial(nested, depth=5), "too many times"),
    "1,001 columns": ("roster", partial(text, content="学号" + ",a" * 1000 + "\nS1\n"), "1000 columns"),
    "300,000 columns": ("roster", partial(text, content="学号" + ",a" * 300_000 + "\nS1\n"), "1000 columns"),
    "101-letter name": ("roster", partial(text, content=f"学号,姓名\nS1,{'a' * 101}\n"), "100"),
    "50 MB cell": ("roster", lambda path: text(path, f"学号,姓名\nS1,{'a' * 50 * MEGABYTE}\n"), "1 MB"),
    "50 MB cell, cards": (
        "cards",
        lambda path: text(path, HEADINGS + ROW.format("a" * 50 * MEGABYTE)),
        "1 MB",
    ),
    "15 MB of commas": (
        "roster",
        lambda path: text(path, "学号,姓名\nS1" + "," * 15 * MEGABYTE + "a\n"),
        "more cells",
    ),
    "xlsx of 1.1 GB": ("roster", partial(workbook, rows=[b" " * MEGABYTE] * 1100), "more than"),
    "xlsx, far corner": ("roster", partial(workbook, rows=cell_at("XFD", 1048576)), "too large"),
    "xls, far corners": ("roster", far_corner_xls, "too large"),
    "xlsx, 60M cells": ("roster", partial(workbook, rows=repeated(NUMBER * 600, 100_000)), "too large"),
    "xlsx, long text reused": (
        "roster",
        partial(workbook, rows=repeated(SHARED, 200_000), shared="a" * 30_000),
        "too large",
    ),
    "xlsx, all merged": ("roster", partial(workbook, after=MERGED), ""),
    "template of 3 MB": ("template", partial(sparse, size=3 * MEGABYTE), "too large"),
    "template of 300 MB": ("template", partial(workbook, rows=[b" " * MEGABYTE] * 300), "too large"),
    "template, 600,000 cells": (
        "template",
        partial(workbook, rows=repeated(NUMBER * 20, 30_000)),
        "too large",
    ),
    "template, far corner": ("template", partial(workbook, rows=cell_at("XFD", 1048576)), ""),
    "template, far format": ("template", partial(workbook, rows=[FOOTER, FORMATTED]), ""),
    "template, all merged": ("template", partial(workbook, after=MERGED), "too large"),
    "template, all linked": ("template", partial(workbook, after=LINKED), "too large"),
}


def attempt(name: str, folder: Path, megabytes: int) -> tuple[bool, str]:
    """Whether it ended as it should, and a line on how."""
    kind, make, words = TRIALS[name]
    make(path := folder / "trial")
    command = ["import", kind, str(path)]
    if kind == "template":
        command = ["shell", "--verbosity=0", "--command", OPEN_TEMPLATE.format(path=str(path))]

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    began = time.monotonic()
    with subprocess.Popen(
        [*AIDPORTAL, *command],
        env=environment(folder),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=cap,
    ) as process:
        said = process.stderr.read().decode() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
    code, last = os.waitstatus_to_exitcode(status), said.strip().rpartition("\n")[2]
    is_right = code == (1 if words else 0) and words in last and "Traceback" not in said
    cost = f"{time.monotonic() - began:5.1f} s {usage.ru_utime + usage.ru_stime:5.1f} s CPU"
    return is_right, f"{name:24} {cost} {usage.ru_maxrss // 1024:5} MB  exit {code}  {last[:110]}"


def environment(folder: Path) -> dict[str, str]:
    inherited = {key: value for key, value in os.environ.items() if key not in ("DATABASE_URL", "REDIS_URL")}
    return inherited | {"AIDPORTAL_DATA": str(folder / "data"), "AIDPORTAL_LANGUAGE": "en"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2048, help="the memory cap")
    parser.add_argument("--only", default="", help="words in the names of the trials to run")
    options = parser.parse_args()
    failed = False
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        subprocess.run([*AIDPORTAL, "migrate", "--verbosity=0"], env=environment(folder), check=True)
        for name in (name for name in TRIALS if options.only in name):
            is_right, line = attempt(name, folder, options.megabytes)
            print("ok    " if is_right else "WRONG ", line, flush=True)
            failed |= not is_right
    sys.exit(failed)


if __name__ == "__main__":
    main()
