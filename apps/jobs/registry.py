"""The kinds of job. Apps register theirs in `AppConfig.ready()`, by dotted path, so nothing heavy loads."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Lane(StrEnum):
    """Each lane has its own worker thread or Celery queue, so that a long run holds up no upload."""

    IMPORTS = "imports"
    RUNS = "runs"


@dataclass(frozen=True)
class JobKind:
    function: str
    title: "StrOrPromise"
    lane: Lane


_kinds: dict[str, JobKind] = {}


def register(name: str, function: str, *, title: "StrOrPromise", lane: Lane) -> None:
    """`function` is called as `function(work, **arguments)`: see `apps.jobs.work.Work`."""
    _kinds[name] = JobKind(function, title, lane)


def kind(name: str) -> JobKind:
    return _kinds[name]


def names_in(lane: Lane) -> list[str]:
    return [name for name, entry in _kinds.items() if entry.lane == lane]
