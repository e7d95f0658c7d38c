"""The `aidportal` command, in a process that meets a signal, or a FULL disk, when a function returns.

python -m tests.recovery.mishaps SIGKILL apps.screening.job._publish worker
"""

import os
import pkgutil
import resource
import signal
import sys


def meeting(name, function):
    return [sys.executable, "-m", __name__, name, function]


if __name__ == "__main__":
    import django

    from aidportal.cli import collect_garbage_seldom, main

    collect_garbage_seldom()
    os.environ["DJANGO_SETTINGS_MODULE"] = "aidportal.settings"
    django.setup()
    name, function = sys.argv.pop(1), sys.argv.pop(1)
    place, _, attribute = function.rpartition(".")
    owner = pkgutil.resolve_name(place)
    original = getattr(owner, attribute)

    def then_fail(*args, **kwargs):
        result = original(*args, **kwargs)
        if name == "FULL":
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        else:
            os.kill(os.getpid(), signal.Signals[name])
        return result

    setattr(owner, attribute, then_fail)
    main()
