"""Logs say what failed and where, never with which values: any value could be a student's."""

import logging
import sys
import threading
import traceback
import warnings
from collections.abc import Mapping
from copy import copy
from typing import Any

HIDDEN = "…"
# Their messages quote the program, and not its data.
_ABOUT_CODE = (ImportError, NameError)


class PrivateFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy(record)
        is_ours = record.name.startswith("apps.")
        if record.name == "py.warnings":
            # "file:line: Category: message"
            record.msg, record.args = ": ".join(record.getMessage().split(": ")[:2]).strip(), None
        elif not (is_ours or record.args):
            # Its values may already have been written into it.
            record.msg = f"at {record.pathname}:{record.lineno}"
        if isinstance(record.args, Mapping):
            record.args = {key: _shown(value, is_ours) for key, value in record.args.items()}
        elif record.args:
            record.args = tuple(_shown(value, is_ours) for value in record.args)
        try:
            record.msg = record.getMessage()
        except (TypeError, ValueError):
            record.msg = f"at {record.pathname}:{record.lineno}"
        record.args = record.exc_text = None
        if match := getattr(getattr(record, "request", None), "resolver_match", None):
            record.msg += f" ({match.view_name})"
        return super().format(record)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return _trace(ei[1]) if ei[1] else ""


def cover_the_terminal() -> None:
    """Warnings and uncaught errors bypass logging, and end up in cron's mail or the service's journal."""
    warnings.formatwarning = lambda message, category, filename, lineno, line=None: (
        f"{filename}:{lineno}: {category.__name__}\n"
    )
    sys.excepthook = lambda _kind, error, _traceback: _print(error)
    threading.excepthook = lambda caught: _print(caught.exc_value)


def _print(error: BaseException | None) -> None:
    if error and not isinstance(error, SystemExit):
        sys.stderr.write(_trace(error) + "\n")


def _shown(value: object, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return _named(value)
    return value if is_ours or isinstance(value, int | float) else HIDDEN


def _trace(error: BaseException) -> str:
    chain = [error]
    while (cause := chain[0].__cause__ or chain[0].__context__) and cause not in chain:
        chain.insert(0, cause)
    traces = ("".join([*traceback.format_tb(each.__traceback__), _named(each)]) for each in chain)
    return "Traceback (most recent call last):\n" + "\nWhich led to:\n".join(traces)


def _named(error: BaseException) -> str:
    """Its class, with the system's or the database's fixed code for it."""
    codes = (getattr(error, name, None) for name in ("strerror", "sqlite_errorname", "sqlstate"))
    detail = str(error) if isinstance(error, _ABOUT_CODE) else next(filter(None, codes), "")
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    return f"{name}: {detail}" if detail else name
