"""Time `aidportal import cards` against pandas on one export, as whole processes, turn and turn about.

    python benchmarks/card_import.py FILE [--encoding gbk] [--time-column 交易时间] [--repeats 3]

pandas reads the file, parses its dates and drops duplicates. AidPortal also checks every row, and stores it.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

PANDAS = """
import sys
import pandas as pd
path, encoding, column = sys.argv[1:]
rows = pd.read_csv(path, encoding=encoding)
rows[column] = pd.to_datetime(rows[column])
rows.drop_duplicates()
"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(arguments: list[str], environment: dict[str, str] | None = None) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The measured process failed.")
    peak = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def measure_aidportal(path: Path) -> Cost:
    with TemporaryDirectory() as data:
        environment = os.environ | {"AIDPORTAL_DATA": data, "DATABASE_URL": "", "REDIS_URL": ""}
        measure(["-m", "aidportal", "migrate"], environment)
        return measure(["-m", "aidportal", "import", "cards", str(path)], environment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--encoding", default="gbk", help="for pandas, which must be told")
    parser.add_argument("--time-column", default="交易时间", help="for pandas, which must be told")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with_pandas = ["-c", PANDAS, str(options.file), options.encoding, options.time_column]
    runs = [(measure(with_pandas), measure_aidportal(options.file)) for _ in range(options.repeats)]
    theirs, ours = (Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*runs, strict=True))
    for name, cost in (("pandas", theirs), ("AidPortal", ours)):
        print(f"{name:10} {cost.seconds:6.1f} s {cost.cpu_seconds:6.1f} s of CPU {cost.megabytes:7.0f} MB")
    speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
    print(f"{speed:.1f} times as fast, in {memory:.0%} of the memory")


if __name__ == "__main__":
    main()
