"""Timing whole processes, and printing what they cost."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(
    *arguments: object, environment: Mapping[str, str] | None = None, python: str = sys.executable
) -> tuple[Cost, str]:
    """The cost of a new Python process with these arguments, and what it printed."""
    started = time.perf_counter()
    command = [python, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}\n{printed}")
    peak = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak), printed


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def show(name: str, cost: Cost) -> Cost:
    line = f"  {name:44}{cost.seconds:7.2f} s{cost.cpu_seconds:8.2f} s of CPU{cost.megabytes:7.0f} MB"
    print(line, flush=True)
    return cost


def judge(name: str, value: float, *, least: float | None = None, most: float | None = None) -> None:
    met = (least is None or value >= least) and (most is None or value <= most)
    target = f"at most {most:.4g}" if least is None else f"at least {least:.4g}"
    print(f"  {name}: {value:.4g} (target: {target}) {'met' if met else 'MISSED'}", flush=True)


def call(
    function: str,
    *arguments: object,
    environment: Mapping[str, str] | None = None,
    python: str = sys.executable,
) -> tuple[Cost, dict[str, float]]:
    """Run `module.function` of this package in a new process. Gives its cost, and the figures it reported.

    The process costs as a whole, unless it has a `timed` block.
    """
    module, name = function.split(".")
    script = f"import sys; from {__package__}.{module} import {name}; {name}(*sys.argv[1:])"
    cost, printed = measure("-c", script, *arguments, environment=environment, python=python)
    reports = (json.loads(line) for line in printed.splitlines() if line.startswith("{"))
    figures = {key: value for each in reports for key, value in each.items()}
    return cost._replace(**{key: figures.pop(key) for key in Cost._fields if key in figures}), figures


def report(**figures: float) -> None:
    print(json.dumps(figures), flush=True)


@contextmanager
def timed() -> Iterator[None]:
    started, cpu_started = time.perf_counter(), time.process_time()
    yield
    report(seconds=time.perf_counter() - started, cpu_seconds=time.process_time() - cpu_started)
