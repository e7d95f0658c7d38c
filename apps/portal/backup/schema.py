"""The database's tables as they stood after a given set of migrations."""

from collections.abc import Collection
from pkgutil import iter_modules

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from apps.portal.backup.archive import from_another_version


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationRecorder(connection).applied_migrations())


def is_current() -> bool:
    """By the files' names, since every command asks and loading the migrations takes ten times as long."""
    shipped = {
        f"{config.label}.{module.name}"
        for config in apps.get_app_configs()
        for module in iter_modules([f"{config.path}/migrations"])
    }
    return shipped <= set(applied_migrations())


def models_at(migrations: Collection[str]) -> dict[str, type[Model]]:
    """By table, with the tables of many-to-many fields."""
    loader = MigrationLoader(None)
    nodes = [node for node in loader.graph.nodes if ".".join(node) in migrations]
    if len(nodes) < len(migrations):
        raise from_another_version()
    models = loader.graph.make_state(nodes).apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in models if each._meta.managed and not each._meta.proxy}


def holds_data() -> bool:
    """Django's own tables have rows from the start, so only the project's count."""
    labels = [config.label for config in apps.get_app_configs() if config.name.startswith("apps.")]
    with connection.cursor() as cursor:
        for table in _tables_of(labels):
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def own_tables() -> list[str]:
    """Those of a later version too, as when going back after an upgrade, but not another program's."""
    return _tables_of(["django", *(name.partition(".")[0] for name in applied_migrations())])


def rebuild_at(migrations: Collection[str]) -> None:
    with connection.schema_editor() as editor:
        for table in own_tables():
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    executor.migrate(None, plan=[step for step in everything if str(step[0]) in migrations])


def migrate_forward() -> None:
    # PostgreSQL alters no table that has checks pending, and here every migration shares one transaction.
    def settle(action: str, *_: object) -> None:
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # With nothing left to apply, this sends the signal by which apps add their own rows.
    call_command("migrate", interactive=False, verbosity=0)


def _tables_of(labels: Collection[str]) -> list[str]:
    prefixes = tuple(f"{label}_" for label in labels)
    return [table for table in connection.introspection.table_names() if table.startswith(prefixes)]
