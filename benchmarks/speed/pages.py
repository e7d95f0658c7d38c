"""The pages that people use all day, on a large campus against a small one."""

from pathlib import Path

from benchmarks.speed.installation import Installation
from benchmarks.speed.measuring import call, heading, judge

SMALL, LARGE = 2_000, 50_000


class Visited(Installation):
    def figures(self, function: str, *arguments: object) -> dict[str, float]:
        return call(function, *arguments, environment=self._environment)[1]


def compare(work: Path) -> None:
    small, large = (_campus(work, students).figures("visits.every_page") for students in (SMALL, LARGE))
    heading(f"Pages at {SMALL:,} and {LARGE:,} students, in milliseconds")
    print(" " * 24 + "".join(f"{title:>14}" for title in ("median CPU", "median", "p95", "queries")))
    pages = list(dict.fromkeys(key.rpartition(" ")[0] for key in small))
    for page in pages:
        keys = (f"{page} {figure}" for figure in ("cpu", "median", "p95", "queries"))
        print(f"  {page:22}" + "".join(f"{small[key]:9.0f}{large[key]:5.0f}" for key in keys))
    for page in pages:
        judge(f"{page}, times the CPU", large[f"{page} cpu"] / small[f"{page} cpu"], most=1.5)
    judge("most extra queries", max(large[key] - small[key] for key in small if "queries" in key), most=0)
    judge("slowest p95", max(large[f"{page} p95"] for page in pages), most=150)


def _campus(work: Path, students: int) -> Visited:
    portal = Visited(str(work / f"pages-{students}"))
    portal.command("migrate", "--verbosity", 0)
    portal.figures("visits.prepare", students)
    return portal
