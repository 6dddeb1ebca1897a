from tests.support.oracle.fixtures import duckdb_shop, postgres_shop, world  # noqa: F401
