"""Small files that once took all of a server's memory. benchmarks/limits.py has the large ones too."""

import shutil

import pytest

from benchmarks import limits


@pytest.fixture
def installation(migrated, tmp_path):
    folder = tmp_path / "limits"
    shutil.copytree(migrated, limits.environment(folder)["AIDPORTAL_DATA"])
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize(
    "name", ["xlsx, far corner", "50 MB cell", "template, all merged", "template, far format"]
)
def test_it_ends_as_it_should_under_a_memory_cap(installation, name):
    is_right, how = limits.attempt(name, installation, megabytes=2048)
    assert is_right, how
