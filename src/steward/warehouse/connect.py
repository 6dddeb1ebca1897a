"""Picks the driver that a warehouse URL asks for."""

import os
from pathlib import Path

from pydantic import SecretStr

from steward.core.documents import read_text
from steward.core.extras import needs_extra
from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.dialects import dialect_of, duckdb_path, server_url
from steward.warehouse.driver import Driver


def open_driver(settings: WarehouseSettings, root: Path) -> Driver:
    """Checks the settings, but does not connect. Only the chosen engine's library is imported."""
    if path := duckdb_path(settings, root):
        from steward.warehouse.duckdb import DuckDbDriver

        return DuckDbDriver(path, settings)
    dialect = dialect_of(settings)
    settings = _with_password(settings, root)
    with needs_extra("hive" if dialect == "spark" else dialect, "This warehouse"):
        if dialect == "postgres":
            from steward.warehouse.postgres import PostgresDriver

            return PostgresDriver(settings)
        if dialect == "snowflake":
            # Or the connector probes cloud metadata addresses, which no sign-in here needs.
            os.environ.setdefault("SNOWFLAKE_DISABLE_PLATFORM_DETECTION", "true")
            from steward.warehouse.snowflake import SnowflakeDriver

            return SnowflakeDriver(settings, root)
        from steward.warehouse.hive import HiveDriver

        return HiveDriver(settings)


def _with_password(settings: WarehouseSettings, root: Path) -> WarehouseSettings:
    if not settings.password_file:
        return settings
    password = read_text(root / settings.password_file).rstrip("\r\n")
    url = server_url(settings).set(password=password).render_as_string(hide_password=False)
    return settings.model_copy(update={"url": SecretStr(url)})
