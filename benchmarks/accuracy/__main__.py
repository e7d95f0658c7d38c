"""Accuracy on real data, beside the published methods.

    python -m benchmarks.accuracy DATA [PART ...]

docs/accuracy.md describes the folder and the parts.
"""

import argparse
import time
from pathlib import Path

from threadpoolctl import threadpool_limits

from . import campus, hidden, junk, ma, surveys, zhang
from .data import Data

PARTS = {
    "campus": campus.against_the_list,
    "next-year": campus.a_year_later,
    "reasons": campus.moved_reasons,
    "surveys": surveys.against_the_list,
    "hidden": hidden.hidden_labels,
    "junk": junk.junk_sheets,
    "ma": ma.seeds_and_features,
    "zhang": zhang.outlier_methods,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(PARTS)}")
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder")
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    data = Data(options.folder)
    for name in options.parts or PARTS:
        print(f"\n# {name}", flush=True)
        start = time.process_time()
        with threadpool_limits(1):
            PARTS[name](data)
        print(f"\n({time.process_time() - start:.0f} s CPU)", flush=True)


if __name__ == "__main__":
    main()
