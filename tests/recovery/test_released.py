"""What each released version stored must open whole in this one.

A folder in `released` holds a backup of `aidportal demo --students 40`, without its passwords, and the
exports that its version gave.
"""

import csv
from pathlib import Path

import pytest

from tests.programs import environment
from tests.recovery.office import command

RELEASES = sorted((Path(__file__).parent / "released").iterdir())


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        # Reasons are worded when they are exported, and the wording may improve.
        return [{key: row[key] for key in row if key != "reasons"} for row in csv.DictReader(file)]


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_released_backup_gives_the_exports_that_it_gave_then(release, tmp_path):
    env = environment(tmp_path / "restored")
    restored = command(env, "restore", release / "backup.zip")
    assert restored.returncode == 0, restored.stderr
    for name in ("results", "behaviour"):
        exported = command(env, "export", name, "--round", "2026-2027", "--to", tmp_path / "now.csv")
        assert exported.returncode == 0, exported.stderr
        then = read(release / f"{name}.csv")
        assert [{key: row[key] for key in then[0]} for row in read(tmp_path / "now.csv")] == then
