"""However a command fails, it says one thing."""

import pytest

from apps.portal.management.commands import erase
from tests.programs import environment
from tests.recovery.office import command


@pytest.mark.django_db(transaction=True)
def test_an_unexpected_error_is_one_line_and_a_trace_without_values(monkeypatch, data_dir):
    number = "ZQXJ"
    monkeypatch.setattr(erase, "student_numbered", {}.__getitem__)
    with pytest.raises(SystemExit, match=r"^The command met an unexpected KeyError.*last-error\.log\.$"):
        erase.Command().run_from_argv(["aidportal", "erase", number])
    trace = (data_dir / "last-error.log").read_text()
    assert "erase.py" in trace
    assert number not in trace


@pytest.mark.parametrize("setting", [{"AIDPORTAL_TIME_ZONE": "Peking"}, {"DATABASE_URL": "postgress://db/a"}])
def test_a_mistyped_setting_is_quoted(setting, tmp_path):
    ended = command(environment(tmp_path, **setting), "screen", "--round", "2025")
    [message] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert "Peking" in message or "postgress" in message
