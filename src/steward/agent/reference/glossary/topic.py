"""Everything in the catalog that goes by one name, as the asker may be told of it."""

from typing import NamedTuple

from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.catalog.model import Column, Definition, Metric, Table
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key

MAX_OF_A_KIND = 3


class Topic(NamedTuple):
    entries: list[Definition]
    metrics: list[Metric]
    tables: list[Table]
    columns: list[tuple[Table, Column]]


def names_data(scope: Scope, *words: str) -> bool:
    """Whether a table, column or metric goes by one of Steward's own words."""
    return bool(scope.view.terms([identifier_key(word) for word in words]))


def topic_of(queries: Queries, key: str) -> Topic | None:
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
    for owner, name in list(dict.fromkeys(places))[:MAX_OF_A_KIND]:
        if (table := catalog.table(owner)) and (column := table.column(name)):
            queries.wording.cite(owner, [name])
            columns.append((table, told.column(table, column)))
    for name in of_kind("table"):
        queries.wording.cite(name)
    topic = Topic(
        list(filter(None, map(told.definition, named))),
        list(filter(None, map(told.metric, of_kind("metric")))),
        list(filter(None, map(told.table, of_kind("table")))),
        columns,
    )
    return topic if any(topic) else None
