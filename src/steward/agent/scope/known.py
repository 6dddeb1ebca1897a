"""The measures and fields that a person is most likely to ask about."""

from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.view import CatalogView
from steward.catalog.words import identifier_key

MAX_TABLES = 30


def known_measures(view: CatalogView) -> list[Measure]:
    """The catalog's metrics; where it has none, what the largest-reaching tables offer."""
    if metrics := view.metrics():
        return [Measure(metric=metric.name) for metric in metrics]
    names = sorted(view.likely_tables(MAX_TABLES), key=lambda name: -len(view.reachable(name)))
    return [Measure(rows_of=name) for name in names]


def known_fields(view: CatalogView) -> list[Field]:
    if dimensions := view.dimensions():
        return [Field(name=dimension.name) for dimension in dimensions]
    return fields_of(view, view.likely_tables(MAX_TABLES))


def fields_of(view: CatalogView, tables: list[str]) -> list[Field]:
    return [
        Field(table=table.name, name=column.name, entity=column.name == table.label)
        for table in filter(None, map(view.table, tables))
        for column in table.columns
        if column.role == "dimension" and not column.pii
    ]


def names_data(scope: Scope, *words: str) -> bool:
    """Returns whether a table, column or metric goes by one of Steward's own words."""
    return bool(scope.view.terms([identifier_key(word) for word in words]))
