"""What a warehouse URL says, without connecting."""

from pathlib import Path

import sqlalchemy as sa

from steward.core.errors import ConfigError, did_you_mean
from steward.core.settings.warehouse import WarehouseSettings

# URL scheme -> sqlglot's name for the dialect.
DIALECTS = {
    "duckdb": "duckdb",
    "postgresql": "postgres",
    "postgres": "postgres",
    "snowflake": "snowflake",
    "hive": "hive",
    "spark": "spark",
}

EXAMPLES = {
    "duckdb": "duckdb:///path/to/file.duckdb",
    "postgres": "postgresql://user:password@host:5432/database",
    "snowflake": "snowflake://user@account/database/schema?warehouse=NAME&role=NAME",
    "hive": "hive://user:password@host:10000/database",
    "spark": "spark://user:password@host:10000/database",
}


def dialect_of(settings: WarehouseSettings) -> str:
    scheme, separator, _ = settings.url.get_secret_value().strip().partition("://")
    engine = scheme.partition("+")[0].lower()  # SQLAlchemy URLs may add "+driver"
    if separator and engine in DIALECTS:
        return DIALECTS[engine]
    # The URL may hold a password, so no message repeats it.
    hint = did_you_mean(engine, DIALECTS) if separator else ""
    raise ConfigError(
        f"warehouse.url does not name a supported warehouse.{hint} "
        f"Use one of: {', '.join(EXAMPLES.values())}"
    )


def duckdb_path(settings: WarehouseSettings, root: Path) -> Path | None:
    """The DuckDB file, or None for any other warehouse."""
    if dialect_of(settings) != "duckdb":
        return None
    # Not parsed as a URL, because `?` and `%` are ordinary characters in a file's name.
    host, _, file = settings.url.get_secret_value().strip().partition("://")[2].partition("/")
    if host or file in ("", ":memory:"):
        raise ConfigError(
            "warehouse.url names no DuckDB file. Use duckdb:///file.duckdb for a path from the "
            "project folder, or duckdb:////data/file.duckdb for an absolute one."
        )
    return root / file


def server_url(settings: WarehouseSettings) -> sa.URL:
    """The URL of a warehouse that is reached over the network."""
    try:
        return sa.make_url(settings.url.get_secret_value().strip())
    except (sa.exc.ArgumentError, ValueError):
        raise bad_url(settings, "is not valid") from None


def bad_url(settings: WarehouseSettings, problem: str) -> ConfigError:
    return ConfigError(
        f"warehouse.url {problem}. Write it as {EXAMPLES[dialect_of(settings)]}, "
        "percent-encoding any @, / or % in a password."
    )


def url_options(settings: WarehouseSettings, known: tuple[str, ...]) -> dict[str, str]:
    """The URL's query. A misspelt option is an error, since ignoring it could turn off TLS."""
    query = server_url(settings).normalized_query
    for name in query:
        if name not in known:
            raise ConfigError(
                f"warehouse.url has the unknown option '{name}'.{did_you_mean(name, known)} "
                f"The options are {', '.join(known)}."
            )
    return {name: values[-1] for name, values in query.items()}
