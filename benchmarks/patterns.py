"""Ma 2020's Table 12, and the frequent sets beside mlxtend's.

    python benchmarks/patterns.py groceries.csv

The file has one basket a line, its items parted by commas.
"""

import argparse
import csv
import time
from pathlib import Path

import pandas as pd
from mlxtend.frequent_patterns import apriori
from mlxtend.preprocessing import TransactionEncoder

from hardship.insights.apriori import balance_factors, balanced_support, frequent_sets, rows_where

PAIRS = (("whole milk", "soda"), ("whole milk", "shopping bags"), ("soda", "sausage"), ("soda", "pastry"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--min-count", type=int, default=10)
    arguments = parser.parse_args()
    with arguments.file.open(newline="") as stream:
        baskets = [[item.strip() for item in row if item.strip()] for row in csv.reader(stream)]
    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(baskets), columns=encoder.columns_)

    started = time.process_time()
    rows_of = {item: rows_where(table[item]) for item in table.columns}
    ours = {frozenset(items): count for items, count in frequent_sets(rows_of, arguments.min_count).items()}
    between = time.process_time()
    found = apriori(table, (arguments.min_count - 0.5) / len(table), use_colnames=True, low_memory=True)
    theirs = dict(zip(found["itemsets"], (found["support"] * len(table)).round(), strict=True))
    print(f"{len(ours):,} frequent sets in {between - started:.2f} s of CPU")
    print(f"mlxtend: {len(theirs):,} in {time.process_time() - between:.2f} s; equal: {ours == theirs}")

    factors = balance_factors([rows_of])
    for pair in PAIRS:
        support = ours[frozenset(pair)] / len(table)
        balanced = balanced_support(support, pair, factors)
        print(f"{' + '.join(pair):28} support {support:.6f}  balanced {balanced:.6f}")


if __name__ == "__main__":
    main()
