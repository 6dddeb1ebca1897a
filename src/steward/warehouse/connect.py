"""Picks the driver that a warehouse URL asks for."""

from pathlib import Path

from steward.core.errors import ConfigError
from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.dialects import dialect_of, duckdb_path
from steward.warehouse.driver import Driver


def open_driver(settings: WarehouseSettings, root: Path) -> Driver:
    """Checks the settings, but does not connect. Only the chosen engine's library is imported."""
    if path := duckdb_path(settings, root):
        from steward.warehouse.duckdb import DuckDbDriver

        return DuckDbDriver(path, settings)
    dialect = dialect_of(settings)
    try:
        if dialect == "postgres":
            from steward.warehouse.postgres import PostgresDriver

            return PostgresDriver(settings)
        if dialect == "snowflake":
            from steward.warehouse.snowflake import SnowflakeDriver

            return SnowflakeDriver(settings, root)
        from steward.warehouse.hive import HiveDriver

        return HiveDriver(settings)
    except ModuleNotFoundError as error:
        extra = "hive" if dialect == "spark" else dialect
        raise ConfigError(
            f"This warehouse needs the package '{error.name}', which comes with an extra: "
            f'pip install ".[{extra}]"'
        ) from None
