"""The kinds of import. Apps register theirs in `AppConfig.ready()`, by dotted path."""

from typing import Any

from django.utils.module_loading import import_string

from apps.tables.importer import Importer

_paths: dict[str, str] = {}


def register(kind: str, importer: str) -> None:
    """`importer` is the dotted path of an `Importer` subclass, whose module loads no numeric library."""
    _paths[kind] = importer


def importer(kind: str) -> Importer[Any]:
    found: Importer[Any] = import_string(_paths[kind])()
    return found


def kinds() -> list[str]:
    return sorted(_paths, key=lambda kind: importer(kind).position)
