import subprocess

from tests.programs import AIDPORTAL, environment

SECRET = "ZQXJ"
FAULTS = """
import logging, os, threading, warnings
from django.test import Client
from apps.jobs import broker
from django.db import connection
from celery.app.trace import build_tracer
import apps.accounts.services

secret = os.environ["SECRET"]

def fail(*arguments, **options):
    try:
        connection.cursor().execute(f"SELECT {secret}")
    except Exception as error:
        raise KeyError(secret) from error

apps.accounts.services.needs_first_admin = fail
Client(raise_request_exception=False, SERVER_NAME="localhost").get(f"/setup/{secret}/?q={secret}")
Client(SERVER_NAME=secret).get("/sign-in/")

broker.app.log.setup()
task = broker.app.task(name="fail", lazy=False)(fail)
build_tracer("fail", task, app=broker.app, eager=True)("id", [secret], {})

logging.getLogger("waitress").error("Exception while serving /%s" % secret)
warnings.warn(secret)
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def test_logs_say_what_failed_and_where_without_values(tmp_path):
    command = [*AIDPORTAL, "shell", "--verbosity=0", "--command", FAULTS]
    done = subprocess.run(command, env=environment(tmp_path, SECRET=SECRET), capture_output=True, text=True)
    log = done.stdout + done.stderr
    assert SECRET not in log.upper()
    for told in ("(accounts:setup)", "DisallowedHost", "celery.app.trace", "ERROR waitress", "UserWarning"):
        assert told in log
    assert log.count("sqlite3.OperationalError: SQLITE_ERROR") == log.count("\nKeyError\n") == 4
