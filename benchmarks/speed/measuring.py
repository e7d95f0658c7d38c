"""Timing whole processes, and printing what they cost."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float

    def then(self, other: "Cost") -> "Cost":
        return Cost(
            self.seconds + other.seconds,
            self.cpu_seconds + other.cpu_seconds,
            max(self.megabytes, other.megabytes),
        )


def measure(*arguments: object, environment: Mapping[str, str] | None = None) -> tuple[Cost, str]:
    """The cost of a new Python process with these arguments, and what it printed."""
    started = time.perf_counter()
    command = [sys.executable, *map(str, arguments)]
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
