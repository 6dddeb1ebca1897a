"""Checks what the glossary and the cookbooks point at."""

from steward.catalog.entries import GlossaryEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import Cookbook, Definition, Metric
from steward.catalog.names import Names
from steward.catalog.resolve_metrics import Spellings, known, spellings


def resolve_glossary(merged: Merged, names: Names, metrics: list[Metric]) -> list[Definition]:
    definitions, valid = [], spellings(metric.name for metric in metrics)
    for placed in merged.glossary.values():
        with merged.unless_stale(placed):
            definitions.append(_definition(placed, names, valid))
    return definitions


def resolve_cookbooks(merged: Merged, names: Names, metrics: list[Metric]) -> list[Cookbook]:
    cookbooks, valid = [], spellings(metric.name for metric in metrics)
    for placed in merged.cookbooks.values():
        entry, place = placed.entry, placed.place
        with merged.unless_stale(placed):
            checked = {
                "tables": [names.table(name, f"{place}.tables").name for name in entry.tables],
                "metrics": [known(n, valid, "metric", f"{place}.metrics") for n in entry.metrics],
            }
            cookbooks.append(Cookbook(name=placed.name, **entry.model_dump() | checked))
    return cookbooks


def _definition(placed: Placed[GlossaryEntry], names: Names, valid: Spellings) -> Definition:
    tables, columns, metrics, place = [], [], [], f"{placed.place}.about"
    for name in placed.entry.about:
        if name.lower() in valid:
            metrics.append(valid[name.lower()])
        elif "." in name and not names.has_table(name):
            columns.append(names.dotted(name, place))
        else:
            tables.append(names.table(name, place).name)
    return Definition(
        **placed.entry.model_dump(exclude={"about"}),
        name=placed.name,
        tables=tuple(tables),
        columns=tuple(columns),
        metrics=tuple(metrics),
    )
