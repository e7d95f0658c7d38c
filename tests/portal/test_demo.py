import re
import sqlite3
import subprocess
from contextlib import closing

from tests.programs import AIDPORTAL, environment, running


def test_the_demo_serves_a_screened_campus_from_a_folder_of_its_own(tmp_path):
    folder = tmp_path / "installation"
    command = [*AIDPORTAL, "demo", "--port=0", "--students=40"]
    with running(command, env=environment(folder), stdout=subprocess.PIPE, text=True) as demo:
        printed = ""
        while "Ctrl-C" not in printed:
            line = demo.stdout.readline()
            assert line, printed
            printed += line
    roles = re.findall(r"\w{4}-\w{4}-\w{4} +(.+)", printed)
    assert {"Office admin", "College staff", "Counsellor", "Student"} <= set(roles)
    assert "http://127.0.0.1:" in printed
    assert [path.name for path in folder.iterdir()] == ["demo"]
    assert list((folder / "demo" / "samples").glob("cards*"))
    with closing(sqlite3.connect(folder / "demo" / "aidportal.sqlite3")) as database:
        [(year,)] = database.execute("SELECT year FROM campus_round")
        entered = {each for (each,) in database.execute("SELECT entry_year FROM campus_student")}
    assert entered == set(range(year - 3, year + 1))
