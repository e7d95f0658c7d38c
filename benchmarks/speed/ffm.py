"""The field-aware factorisation machine against xLearn, which XLEARN_PYTHON must be able to import.

It is timed on invented sheets, and also on real ones if FFM_ANSWERS is the path of a questionnaire file.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks.speed.measuring import Cost, call, heading, judge, report, show, timed
from benchmarks.speed.sheets import Sheets, draw, read

TAUGHT, HELD_OUT = 12_294, 5000
TAUGHT_SHARE_OF_FILE = 0.8
FACTORS, PASSES = 30, 30
# Each side tries its default and two other values of the setting that holds it back from overfitting.
OUR_PENALTIES = (10, 30, 100)
XLEARN_RATES = (0.2, 0.05, 0.02)

Trial = tuple[Cost, dict[str, float]]


def compare(work: Path) -> None:
    _compare_on("invented", draw(TAUGHT + HELD_OUT), TAUGHT, work)
    if path := os.environ.get("FFM_ANSWERS"):
        sheets = read(Path(path))
        _compare_on("real", sheets, int(TAUGHT_SHARE_OF_FILE * len(sheets.levels)), work)


def _compare_on(kind: str, sheets: Sheets, taught: int, work: Path) -> None:
    heading(
        f"FFM on {taught:,} {kind} sheets with {len(sheets.fields)} options, k = {FACTORS}, {PASSES} passes"
    )
    with TemporaryDirectory(dir=work) as folder:
        np.savez(Path(folder, "sheets"), taught=taught, **sheets._asdict())
        trials = {penalty: call("ffm.with_aidportal", folder, penalty) for penalty in OUR_PENALTIES}
        penalty = min(trials, key=lambda each: trials[each][1]["loss"])
        ours, our_loss = _show(f"AidPortal, penalty {penalty}", trials[penalty])
        if not (python := os.environ.get("XLEARN_PYTHON")):
            print("  xLearn was not measured: set XLEARN_PYTHON to a Python that has it.")
            return

        def xlearn(rate: float, threads: int) -> Trial:
            # xLearn crashes unless USER is set.
            environment = {"USER": "benchmark", **os.environ}
            return call("ffm.with_xlearn", folder, rate, threads, environment=environment, python=python)

        by_rate = {rate: xlearn(rate, 1) for rate in XLEARN_RATES}
        rate = min(by_rate, key=lambda each: by_rate[each][1]["loss"])
        # Its threads share their weights, so two can be slower than one.
        for threads, trial in (("two threads", xlearn(rate, 2)), ("one thread", by_rate[rate])):
            theirs, their_loss = _show(f"xLearn, rate {rate}, {threads}", trial)
            judge("times as fast", theirs.seconds / ours.seconds, least=25)
            judge("held-out loss", our_loss, most=their_loss)


def _show(name: str, trial: Trial) -> tuple[Cost, float]:
    cost, figures = trial
    return show(f"{name}, loss {figures['loss']:.3f}", cost), figures["loss"]


def with_aidportal(folder: str, penalty: str) -> None:
    from hardship import FFMClassifier

    (answers, fields, levels), taught = _load(folder)
    model = FFMClassifier(fields, FACTORS, interaction_alpha=float(penalty), n_epochs=PASSES, random_state=0)
    with timed():
        model.fit(answers[:taught], levels[:taught])
    report(loss=_loss(model.predict_proba(answers[taught:]), levels[taught:]))


def with_xlearn(folder: str, rate: str, threads: str) -> None:
    """xLearn knows only two classes, so it fits each level against the rest."""
    import xlearn  # type: ignore[import-not-found]

    (answers, fields, levels), taught = _load(folder)
    os.chdir(folder)
    cells = [" ".join(f"{fields[at]}:{at}:1" for at in np.flatnonzero(sheet)) for sheet in answers]
    models = [xlearn.create_ffm() for _ in np.unique(levels)]
    for level, model in enumerate(models):
        lines = [f"{int(given == level)} {sheet}\n" for given, sheet in zip(levels, cells, strict=True)]
        Path(f"taught{level}").write_text("".join(lines[:taught]))
        Path(f"held{level}").write_text("".join(lines[taught:]))
        model.setTrain(f"taught{level}")
        model.setTest(f"held{level}")
        model.setSigmoid()
    settings = {"task": "binary", "k": FACTORS, "epoch": PASSES, "lr": float(rate), "nthread": int(threads)}
    with timed():
        for level, model in enumerate(models):
            model.fit(settings, f"model{level}")
    for level, model in enumerate(models):
        model.predict(f"model{level}", f"chances{level}")
    chances = np.column_stack([np.loadtxt(f"chances{level}") for level in range(len(models))])
    report(loss=_loss(chances / chances.sum(axis=1, keepdims=True), levels[taught:]))


def _load(folder: str) -> tuple[Sheets, int]:
    with np.load(Path(folder, "sheets.npz")) as saved:
        return Sheets(*(saved[name] for name in Sheets._fields)), int(saved["taught"])


def _loss(chances: NDArray[np.floating], levels: NDArray[np.intp]) -> float:
    return float(-np.log(chances[np.arange(len(levels)), levels]).mean())
