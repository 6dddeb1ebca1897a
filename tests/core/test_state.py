import importlib
import pkgutil

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import steward
from steward.core.errors import ConfigError
from steward.core.state import metadata, open_state


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, tmp_path):
    is_sqlite = request.param == "sqlite"
    return (
        f"sqlite:///{tmp_path}/state.db" if is_sqlite else request.getfixturevalue("postgres_url")
    )


def test_the_migrations_make_the_tables_that_the_code_declares(url):
    for module in pkgutil.walk_packages(steward.__path__, "steward."):
        if module.name.endswith((".tables", ".store")):
            importlib.import_module(module.name)
    state = open_state(url)
    with state.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    state.dispose()


def test_a_newer_format_is_refused(url):
    state = open_state(url)
    with state.begin() as connection:
        connection.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    state.dispose()
    with pytest.raises(ConfigError, match="newer Steward"):
        open_state(url)
