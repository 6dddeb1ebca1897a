"""Everything in the catalog that goes by one name, as the asker may be told of it."""

from typing import NamedTuple

from steward.agent.queries.queries import Queries
from steward.catalog.model import Column, Definition, Metric, Table
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key

MAX_OF_A_KIND = 3


class Topic(NamedTuple):
    entries: list[Definition]
    metrics: list[Metric]
    tables: list[Table]
    columns: list[tuple[Table, Column]]


def topic_of(queries: Queries, name: str) -> Topic:
    """Returns what goes by that name, and cites it. All four lists are empty if nothing does."""
    key = identifier_key(name)
    told, catalog = queries.catalog_rules.disclosure, queries.access.catalog
    named = (e for e in catalog.glossary if key in map(identifier_key, (e.name, *e.synonyms)))
    words = key.split()
    # "orders status" may be a column of a table.
    owners = {" ".join(words[at:]): " ".join(words[:at]) for at in range(len(words))}
    terms = [t for t in queries.view.terms(owners) if t.fit <= Fit.WHOLE] if key else []

    def of_kind(kind: str) -> list[str]:
        return [t.name for t in terms if t.kind == kind and t.key == key][:MAX_OF_A_KIND]

    places = [
        (t.owner, t.name)
        for t in terms
        if t.kind == "column" and owners[t.key] in ("", identifier_key(t.owner))
    ]
    places += (
        d.column for d in map(queries.view.dimension, of_kind("dimension")) if d and d.column
    )
    columns = []
    for owner, column_name in list(dict.fromkeys(places))[:MAX_OF_A_KIND]:
        if (table := catalog.table(owner)) and (column := table.column(column_name)):
            queries.wording.cite(owner, [column_name])
            columns.append((table, told.column(table, column)))
    for table_name in of_kind("table"):
        queries.wording.cite(table_name)
    return Topic(
        list(filter(None, map(told.definition, named))),
        list(filter(None, map(told.metric, of_kind("metric")))),
        list(filter(None, map(told.table, of_kind("table")))),
        columns,
    )
