"""The product's own settings, in a data folder that lasts as long as the test process."""

import atexit
import os
import shutil
import tempfile

os.environ["AIDPORTAL_DATA"] = tempfile.mkdtemp(prefix="aidportal-tests-")
atexit.register(shutil.rmtree, os.environ["AIDPORTAL_DATA"], ignore_errors=True)
for _name in ("DATABASE_URL", "REDIS_URL", "AIDPORTAL_URL", "AIDPORTAL_LANGUAGE", "AIDPORTAL_TIME_ZONE"):
    os.environ.pop(_name, None)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from aidportal.cli import collect_garbage_seldom  # noqa: E402
from aidportal.settings import *  # noqa: E402, F403
from aidportal.settings import DATA_DIR, DATABASES  # noqa: E402

collect_garbage_seldom()

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in use: threads lock an in-memory database in a different way.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    # Waiting for the disk guards against a power cut only. Programs that the tests start still wait.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
