"""Time AidPortal beside the usual tools, and print each result against its target."""

import argparse
import os
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.measuring import measure

# Each is a module of this package, with a function `compare(work: Path) -> None`.
PARTS = ["imports", "features", "run", "week", "tenfold", "ffm", "forest", "pages", "tables", "tasks"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--work", type=Path, metavar="FOLDER", help="keeps generated inputs for the next run")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; default: all")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"No such part: {', '.join(sorted(unknown))}.")
    with TemporaryDirectory() as temporary:
        work = (options.work or Path(temporary)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        _compile_libraries(work)
        for part in options.parts or PARTS:
            import_module(f"benchmarks.speed.{part}").compare(work)


def _compile_libraries(work: Path) -> None:
    """An installed program has its bytecode, so neither side is timed compiling it."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(work / "bytecode")
    measure("-c", "import hardship.screening, pyarrow.csv, pyarrow.dataset, pyarrow.parquet")


if __name__ == "__main__":
    main()
