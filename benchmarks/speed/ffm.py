"""The field-aware factorisation machine against xLearn, which XLEARN_PYTHON must be able to import."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from benchmarks.speed.measuring import call, heading, judge, report, show, timed
from benchmarks.speed.sheets import FIELDS, LEVELS, draw

TAUGHT, HELD_OUT = 12_294, 5000
FACTORS, PASSES = 30, 30
# For each side, the best held-out loss of three settings: see docs/speed.md.
OUR_PENALTY = 30
XLEARN_SETTINGS = {"lr": 0.05, "lambda": 0.00002}


def compare(work: Path) -> None:
    heading(f"FFM on {TAUGHT:,} sheets, k = {FACTORS}, {PASSES} passes")
    ours, our_figures = call("ffm.with_aidportal")
    show(f"AidPortal, held-out loss {our_figures['loss']:.3f}", ours)
    if not (python := os.environ.get("XLEARN_PYTHON")):
        print("  xLearn was not measured: set XLEARN_PYTHON to a Python that has it.")
        return
    with TemporaryDirectory(dir=work) as folder:
        # xLearn crashes unless USER is set.
        environment = {"USER": "benchmark", **os.environ}
        theirs, figures = call("ffm.with_xlearn", folder, environment=environment, python=python)
    show(f"xLearn, held-out loss {figures['loss']:.3f}", theirs)
    judge("times as fast", theirs.seconds / ours.seconds, least=25)
    judge("held-out loss", our_figures["loss"], most=figures["loss"])


def with_aidportal() -> None:
    from threadpoolctl import threadpool_limits

    from hardship import FFMClassifier

    answers, levels = draw(TAUGHT + HELD_OUT)
    model = FFMClassifier(
        FIELDS, FACTORS, interaction_alpha=OUR_PENALTY, n_epochs=PASSES, batch_size=1024, random_state=0
    )
    # One thread, as in a screening run.
    with threadpool_limits(1), timed():
        model.fit(answers[:TAUGHT], levels[:TAUGHT])
    report(loss=_loss(model.predict_proba(answers[TAUGHT:]), levels[TAUGHT:]))


def with_xlearn(folder: str) -> None:
    """xLearn knows only two classes, so it fits each level against the rest."""
    import xlearn  # type: ignore[import-not-found]

    os.chdir(folder)
    answers, levels = draw(TAUGHT + HELD_OUT)
    cells = [" ".join(f"{FIELDS[at]}:{at}:1" for at in np.flatnonzero(sheet)) for sheet in answers]
    models = [xlearn.create_ffm() for _ in range(LEVELS)]
    for level, model in enumerate(models):
        lines = [f"{int(given == level)} {sheet}\n" for given, sheet in zip(levels, cells, strict=True)]
        Path(f"taught{level}").write_text("".join(lines[:TAUGHT]))
        Path(f"held{level}").write_text("".join(lines[TAUGHT:]))
        model.setTrain(f"taught{level}")
        model.setTest(f"held{level}")
        model.setSigmoid()
    settings = {"task": "binary", "k": FACTORS, "epoch": PASSES, **XLEARN_SETTINGS}
    with timed():
        for level, model in enumerate(models):
            model.fit(settings, f"model{level}")
    for level, model in enumerate(models):
        model.predict(f"model{level}", f"chances{level}")
    chances = np.column_stack([np.loadtxt(f"chances{level}") for level in range(LEVELS)])
    report(loss=_loss(chances / chances.sum(axis=1, keepdims=True), levels[TAUGHT:]))


def _loss(chances: NDArray[np.floating], levels: NDArray[np.intp]) -> float:
    return float(-np.log(chances[np.arange(len(levels)), levels]).mean())
