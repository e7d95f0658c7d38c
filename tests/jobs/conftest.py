import pytest

from apps.jobs import registry
from tests.jobs import kinds


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_kinds", dict(registry._kinds))
    kinds.register()
