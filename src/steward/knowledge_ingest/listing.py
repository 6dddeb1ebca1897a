"""Reads what the warehouse says of itself, in bulk: tables, states, views and past queries."""

import json
from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from steward.core.errors import ConfigError
from steward.knowledge_ingest.declared import View
from steward.knowledge_ingest.sql.found import Findings
from steward.knowledge_ingest.sql.known import Called, called_among
from steward.knowledge_ingest.sql.reading import Statement, read_statements
from steward.knowledge_ingest.sql.trust import ranked
from steward.knowledge_ingest.store import Fact, Facts, digest
from steward.knowledge_ingest.workbench import METHOD, Listing, Workbench
from steward.policy.request import QueryFailed, Request, SystemSubject
from steward.warehouse.activity import TableState
from steward.warehouse.errors import Failure

VIEWS, HISTORY = "views", "history"  # among the sources of SQL; the others are "KIND PATH"
_INGEST = Request(SystemSubject("ingest"))


def read_listing(bench: Workbench, warnings: list[str]) -> Listing:
    bench.progress("Reading the schema", 0, 0)
    tables = {table.name: table for table in bench.gateway.read_schema(_INGEST) if table.columns}
    if not tables:
        raise ConfigError(
            "The warehouse shows this login no table. Check the database in warehouse.url, and "
            "grant the login SELECT (docs/warehouses.md)."
        )
    listing = Listing(tables, {}, bench.method)
    shape = digest(METHOD, listing.shapes)
    bench.facts.put([Fact("run", "shape", shape, "")])
    # DuckDB's stamps cost a scan, which an untouched file does not need.
    version = digest(bench.gateway.data_version(), shape)
    known, views = bench.facts.one("run", "states"), bench.facts.one("sql", VIEWS)
    if bench.catalogs.dialect == "duckdb" and views and known and known.stamp == version:
        listing.states = {name: TableState(*each) for name, each in json.loads(known.body).items()}
        found = Findings.model_validate_json(views.body)
    else:
        try:
            found = _read_states(bench, listing)
        except QueryFailed as error:
            if error.failure is Failure.UNAVAILABLE:
                raise
            warnings.append(f"Neither changes nor views could be read, so all is scouted: {error}")
            return listing
        states = {name: (state.stamp, state.rows) for name, state in listing.states.items()}
        bench.facts.put([Fact("run", "states", version, json.dumps(states))])
    unread = [n for n, table in tables.items() if table.is_view and n not in found.derivations]
    if unread and listing.states:
        warnings.append(_unread_views(unread))
    return listing


def read_copied_views(
    bench: Workbench, listing: Listing, loaded: Mapping[str, View | None], warnings: list[str]
) -> None:
    """A database file's views are loaded as tables, so only this record ties them to their PII."""
    before = copied_views(bench.facts)
    tables = listing.tables
    views = {name: view for name, view in {**before, **loaded}.items() if view and name in tables}
    for dialect in sorted({view.dialect for view in (*before.values(), *views.values())}):
        statements = [
            Statement(view.sql, name, tables[name], tables[name].path[-2])
            for name, view in views.items()
            if view.dialect == dialect
        ]
        source = f"{VIEWS}:{dialect}"
        found = remember_sql(
            bench, source, statements, lambda: called_among(tables.values()), dialect
        )
        if unread := [s.place for s in statements if s.place not in found.derivations]:
            warnings.append(_unread_views(unread))
    if views != before:
        bench.facts.put([Fact("run", "copies", "", json.dumps(views))])


def last_listed(facts: Facts) -> str:
    """A digest of every table's columns and rows, as the last listing found them."""
    shape, states = facts.one("run", "shape"), facts.one("run", "states")
    return digest(shape and shape.stamp, states and sorted(json.loads(states.body).items()))


def copied_views(facts: Facts) -> dict[str, View]:
    """The tables that were loaded from a database file's views, with the SQL of each."""
    last = facts.one("run", "copies")
    return {name: View(*view) for name, view in json.loads(last.body).items()} if last else {}


def _unread_views(names: Sequence[str]) -> str:
    return (
        f"The definitions of {len(names):,} view(s) could not be read, so no PII tag follows "
        f"into them: {', '.join(names[:10])}. Ingest their SQL, or tag their columns."
    )


def read_history(bench: Workbench, listing: Listing, warnings: list[str]) -> None:
    settings, past = bench.settings, None
    try:
        if settings.history_days:
            past = bench.gateway.read_history(_INGEST, settings.history_days, settings.max_queries)
    except QueryFailed as error:
        warnings.append(
            "The query history could not be read. Grant it (docs/ingest.md), or set "
            f"ingest.history_days to 0. {error}"
        )
        return
    if past is None:
        bench.facts.drop("sql", [HISTORY])
        return
    statements = ranked(past, settings.trusted_users)
    remember_sql(bench, HISTORY, statements, lambda: called_among(listing.tables.values()))


def remember_sql(
    bench: Workbench,
    source: str,
    statements: Sequence[Statement],
    called: Callable[[], Called],
    dialect: str | None = None,
) -> Findings:
    """Replaces what this source said before, unless neither it nor the schema has changed."""
    dialect = dialect or bench.catalogs.dialect
    shape = bench.facts.one("run", "shape")
    written = [(s.sql, s.defines and s.defines.name, s.home, s.runs, s.trust) for s in statements]
    stamp = digest(shape and shape.stamp, dialect, written)
    if (known := bench.facts.one("sql", source)) and known.stamp == stamp:
        return Findings.model_validate_json(known.body)
    found = read_statements(statements, dialect, called(), bench.progress)
    bench.facts.put([Fact("sql", source, stamp, found.model_dump_json(exclude_defaults=True))])
    return found


def _read_states(bench: Workbench, listing: Listing) -> Findings:
    """Fills in the listing's, and returns what the views' definitions say."""
    tables, by_path = listing.tables, bench.gateway.read_states(_INGEST)
    listing.states = {name: by_path[t.path] for name, t in tables.items() if t.path in by_path}
    views = [
        Statement(state.definition, name, tables[name], tables[name].path[-2])
        for name, state in listing.states.items()
        if state.definition
    ]
    found = remember_sql(bench, VIEWS, views, lambda: called_among(tables.values()))
    _stamp_views(listing, found)
    return found


def _stamp_views(listing: Listing, views: Findings) -> None:
    """A view changes only with its definition and its tables, if those are all that it reads."""
    sources = {name: found.tables for name, found in views.derivations.items() if found.is_closed}
    try:
        ordered = list(TopologicalSorter(sources).static_order())
    except CycleError:
        return
    for name in ordered:
        state = listing.state(name)
        if name in sources and not state.stamp:
            stamps = [listing.state(table).stamp for table in sources[name]]
            if all(stamps):
                listing.states[name] = state._replace(stamp=digest(state.definition, stamps))
