"""The models' own SQL, over the tables where they are here, and the joins that it makes."""

from contextlib import suppress

import sqlglot
from sqlglot import exp

from steward.catalog.model import Table
from steward.knowledge_ingest.dbt.manifest import Manifest, place_of
from steward.knowledge_ingest.imported import Imported, Untranslatable, listed
from steward.knowledge_ingest.sql.reading import Statement, read_statements

Places = dict[tuple[str, str], exp.Table]  # by dbt's schema and name, in lower case


def queries_of(into: Imported, manifest: Manifest, tables: dict[str, Table]) -> dict[str, str]:
    """By table, in the project's dialect."""
    places = {
        place_key(manifest, key): exp.table_(table.path[-1], table.path[-2], quoted=True)
        for key, table in tables.items()
    }
    queries, unread = {}, []
    for key, table in ((key, table) for key, table in tables.items() if key.startswith("model.")):
        try:
            sql = manifest.select(key, whole=False) or ""
            queries[table.name] = repointed(sql, into.dialect, places).sql(into.dialect)
        except Untranslatable:
            unread.append(table.name)
    if unread:
        into.skipped.append(
            f"No PII tag or lineage follows the columns of {listed(unread)}: their SQL is not "
            "compiled, or cannot be read. Run `dbt compile`, and ingest again."
        )
    return queries


def add_query_joins(into: Imported, queries: dict[str, str]) -> None:
    """Where a model joins a column to a tested key of its name, and no join is known yet."""
    catalog = into.catalog
    statements = [
        Statement(sql, name, catalog.table(name))
        for name, sql in queries.items()
        if " JOIN " in sql
    ]
    found = read_statements(statements, into.dialect, catalog.tables_called, lambda *_: None)
    for hint in (hint for built in found.derivations.values() for hint in built.hints):
        names = {read.rpartition(".")[2] for read in hint.reads}
        is_plain = hint.kind == "join" and len(hint.reads) == 2 and "(" not in hint.sql
        sides = [table for name in hint.tables if (table := catalog.table(name))]
        keyed = [t for t in sides if into.tables.get(t.name, {}).get("key") == [*names]]
        if is_plain and len(sides) == 2 and len(keyed) == 1 and len(names) == 1:
            [one], [many] = keyed, [table for table in sides if table not in keyed]
            is_scouted = any(join.one == one.name and not join.curated for join in many.joins)
            if not (is_scouted or into.joins_between(many, one)):
                with suppress(Untranslatable):
                    into.add_join(many, [*names], one, [*names])


def place_key(manifest: Manifest, key: str) -> tuple[str, str]:
    _, schema, name = place_of(manifest.relations[key])
    return (schema or "").lower(), name.lower()


def repointed(sql: str, dialect: str, places: Places) -> exp.Query:
    """The query, reading the tables where they are here."""
    try:
        trees = [tree for tree in sqlglot.parse(sql, dialect=dialect) if tree]
    except (sqlglot.errors.SqlglotError, RecursionError):
        trees = []
    if len(trees) != 1 or not isinstance(query := trees[0], exp.Query):
        raise Untranslatable(f"its SQL is not one {dialect} query that Steward can read")
    for table in query.find_all(exp.Table):
        if place := places.get((table.db.lower(), table.name.lower())):
            for part in ("this", "db", "catalog"):
                table.set(part, place.args[part].copy() if place.args.get(part) else None)
    return query
