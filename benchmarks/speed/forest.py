"""The forest outlier scale against the dense table of proximities. Both times include growing the forest."""

import time
from pathlib import Path

import numpy as np

from benchmarks.speed.measuring import call, heading, judge, report, show, timed
from benchmarks.speed.sheets import draw

USUAL, LARGE = 5000, 30_000


def compare(work: Path) -> None:
    for cores in (1, 2):
        heading(f"Forest outlier scale, cores that grow the forest on each side: {cores}")
        theirs, their_figures = call("forest.densely", USUAL, cores)
        ours, our_figures = call("forest.with_aidportal", USUAL, cores)
        show(f"dense, {USUAL:,} rows", theirs)
        show(f"AidPortal, {USUAL:,} rows", ours)
        print(f"  Growing the forest takes {their_figures['growing']:.2f} s of each.")
        judge("times as fast", theirs.seconds / ours.seconds, least=3)
        judge(
            "difference in the scales' total", abs(their_figures["total"] - our_figures["total"]), most=1e-6
        )
    large = show(f"AidPortal, {LARGE:,} rows", call("forest.with_aidportal", LARGE, 2)[0])
    judge("megabytes", large.megabytes, most=1024)


def with_aidportal(size: str, cores: str) -> None:
    from hardship import ForestOutlierScale

    answers, _, levels = draw(int(size))
    with timed():
        scale = ForestOutlierScale(random_state=0, n_jobs=int(cores)).fit(answers, levels).outlier_scale_
    report(total=abs(scale).sum())


def densely(size: str, cores: str) -> None:
    from scipy.stats import median_abs_deviation
    from sklearn.ensemble import RandomForestClassifier

    answers, _, levels = draw(int(size))
    with timed():
        started = time.perf_counter()
        leaves = RandomForestClassifier(random_state=0, n_jobs=int(cores)).fit(answers, levels).apply(answers)
        report(growing=time.perf_counter() - started)
        shared = np.zeros((len(levels), len(levels)), np.float32)
        for tree in np.ascontiguousarray(leaves.T, np.int32):
            shared += tree[:, None] == tree
        squares = (shared**2 * (levels[:, None] == levels)).sum(axis=1, dtype=float) / leaves.shape[1] ** 2
        raws = [len(levels) / squares[levels == level] for level in np.unique(levels)]
        scales = [(raw - np.median(raw)) / median_abs_deviation(raw, scale="normal") for raw in raws]
    report(total=abs(np.concatenate(scales)).sum())
