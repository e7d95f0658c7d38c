"""Every page on a large campus against a small one, and the office's bulk actions on a usual one."""

from pathlib import Path

from benchmarks.speed.installation import Installation
from benchmarks.speed.measuring import call, heading, judge

SMALL, USUAL, LARGE = 2_000, 25_000, 50_000
Figures = dict[str, float]


class Visited(Installation):
    def figures(self, function: str, *arguments: object) -> Figures:
        return call(function, *arguments, environment=self.environment)[1]


def compare(work: Path) -> None:
    campuses = [_campus(work, students) for students in (SMALL, LARGE)]
    small, large = (each.figures("visits.daily_pages") for each in campuses)
    _table("The day's pages", _names(small), small, large)
    for page in _names(small):
        judge(f"{page}, times the CPU", large[f"{page} cpu"] / small[f"{page} cpu"], most=1.5)
    judge("most extra queries", max(large[key] - small[key] for key in small if "queries" in key), most=0)
    judge("slowest p95", max(large[f"{page} p95"] for page in _names(small)), most=150)

    small, large = (each.figures("visits.other_pages") for each in campuses)
    pages = sorted(_names(small), key=lambda page: -large[f"{page} cpu"])
    _table("Every page, the slowest first,", pages, small, large)

    figures = _campus(work, USUAL).figures("visits.bulk_actions")
    heading(f"Bulk actions at {USUAL:,} students, the slowest first")
    for action in sorted(_names(figures), key=lambda action: -figures[f"{action} cpu"]):
        wall, cpu = (figures[f"{action} {figure}"] / 1000 for figure in ("wall", "cpu"))
        print(f"  {action:44}{wall:7.2f} s{cpu:8.2f} s of CPU")


def _names(figures: Figures) -> list[str]:
    return list(dict.fromkeys(key.rpartition(" ")[0] for key in figures))


def _table(title: str, pages: list[str], small: Figures, large: Figures) -> None:
    heading(f"{title} at {SMALL:,} and {LARGE:,} students, in milliseconds")
    print(" " * 46 + "".join(f"{title:>14}" for title in ("median CPU", "median", "p95", "queries")))
    for page in pages:
        keys = (f"{page} {figure}" for figure in ("cpu", "median", "p95", "queries"))
        print(f"  {page:44}" + "".join(f"{small[key]:8.0f}{large[key]:6.0f}" for key in keys))


def _campus(work: Path, students: int) -> Visited:
    portal = Visited(str(work / f"pages-{students}"))
    portal.command("migrate", "--verbosity", 0)
    portal.figures("visits.prepare", students)
    return portal
