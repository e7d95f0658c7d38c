"""Jobs for the tests. Run as a module, this is the `aidportal` command with them registered."""

import time
from pathlib import Path

from django.utils.translation import get_language

from apps.accounts.refusal import Refusal
from apps.jobs import registry


def publish(work, name, *, gate="", problem=""):
    """Add a college of that name, once the `gate` file exists."""
    from apps.campus.models import College

    work.progress(0.5, "Halfway")
    while gate and not Path(gate).exists():
        time.sleep(0.02)
        work.progress(0.5)
    with work.publishing():
        College.objects.create(name=name)
        if problem == "refusal":
            raise Refusal(f"Refused in {get_language()} <b>")
        if problem == "fault":
            raise ValueError("a private value")


def register():
    for lane in registry.Lane:
        registry.register(f"test-{lane}", "tests.jobs.kinds.publish", title="Test job", lane=lane)


if __name__ == "__main__":
    from aidportal.cli import main

    register()
    main()
