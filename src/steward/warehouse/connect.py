"""Picks the driver that a warehouse URL asks for."""

from pathlib import Path

from steward.core.settings.warehouse import WarehouseSettings
from steward.warehouse.dialects import duckdb_path
from steward.warehouse.driver import Driver


def open_driver(settings: WarehouseSettings, root: Path) -> Driver:
    from steward.warehouse.duckdb import DuckDbDriver

    path = duckdb_path(settings, root)
    assert path
    return DuckDbDriver(path, settings)
