"""Builds the Ossie file: plain elements for every tool, and an extension for Steward."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlglot import exp

from steward.bot.service.ossie.entries import WrittenEntries
from steward.bot.service.ossie.expressions import ROW_FIELD, PlainExpressions, identifier
from steward.bot.service.project import Project
from steward.catalog.model import Column, Dimension, Join, Metric, Table
from steward.core.documents import validate
from steward.core.errors import ConfigError
from steward.knowledge_ingest.imported import Entry, Untranslatable, filled
from steward.knowledge_ingest.semantic import extension
from steward.knowledge_ingest.semantic.ossie import VERSION, SemanticModel
from steward.policy.request import SystemSubject

_DATATYPES = {
    "text": "String",
    "integer": "Integer",
    "decimal": "Decimal",
    "boolean": "Boolean",
    "date": "Date",
    "timestamp": "DateTime",
    "instant": "DateTimeTz",
}
_FLOATS = re.compile("float|double|real", re.IGNORECASE)


@dataclass(frozen=True)
class Exported:
    document: Entry
    warnings: list[str]  # each names something that other tools do not get


def export_ossie(project: Project) -> Exported:
    return _Export(project).run()


class _Export:
    def __init__(self, project: Project) -> None:
        access = project.policies.system_access(SystemSubject("catalog"), None)
        self._name, self._scrub = _plain_name(project.root.resolve().name), project.pii.scrub
        self._catalog, self._tables = access.catalog, access.catalog.tables()
        if not self._tables:
            raise ConfigError("The catalog has no tables to export. Run `steward ingest` first.")
        self._datasets: dict[str, str] = {}  # by table
        taken: set[str] = set()
        for table in self._tables:
            self._datasets[table.name] = name = _free(_plain_name(table.name), taken)
            taken.add(name.lower())
        self._expressions = PlainExpressions(access, self._datasets)
        self._written = WrittenEntries(project, self._catalog)
        self._warnings = list(self._written.warnings)
        self._entries: dict[str, tuple[str, str]] = {}  # see `Kept.entries`

    def run(self) -> Exported:
        metrics = list(self._metrics())
        dimensions = list(self._dimensions())
        model = filled(
            {
                "name": self._name,
                "description": self._scrub(self._catalog.conventions.overview),
                "datasets": [self._dataset(table, dimensions) for table in self._tables],
                "relationships": list(self._relationships()),
                "metrics": metrics,
            }
        )
        elements = extension.elements(validate(SemanticModel, model, "the export"))
        kept = {
            "format": 1,
            "dialect": self._catalog.dialect,
            "catalog": self._written.document,
            "digests": {extension.label(*each): extension.digest(each[1]) for each in elements},
            "entries": self._entries,
        }
        data = json.dumps(kept, ensure_ascii=False)
        model["custom_extensions"] = [{"vendor_name": extension.VENDOR, "data": data}]
        return Exported({"version": VERSION, "semantic_model": [model]}, self._warnings)

    @contextmanager
    def _attempt(self, what: str) -> Iterator[None]:
        try:
            yield
        except Untranslatable as why:
            self._warnings.append(f"Only the {extension.VENDOR} extension has {what}: {why}.")

    def _metrics(self) -> Iterator[Entry]:
        for metric in self._catalog.metrics():
            if not (metric.hidden or ("metrics", metric.name) in self._written.withheld):
                with self._attempt(f"the metric {metric.name}"):
                    if self._rests_on_withheld(metric):
                        raise Untranslatable("it rests on something that is left out")
                    expression = self._expressions.of_metric(metric.name)
                    self._entries[f"metric {metric.name}"] = ("metrics", metric.name)
                    dated = metric.time and metric.time.replace('"', "").replace("`", "")
                    words = self._words(metric, f"Its date is {dated}." if dated else "")
                    yield {"name": metric.name, "expression": expression} | words

    def _rests_on_withheld(self, metric: Metric) -> bool:
        others = filter(None, map(self._catalog.metric, (*metric.parts, *metric.needs)))
        own = {("metrics", metric.name), ("tables", metric.table or "")}
        return bool(own & self._written.withheld) or any(map(self._rests_on_withheld, others))

    def _dimensions(self) -> Iterator[tuple[Dimension, Entry]]:
        """Yields those that are fields of their own."""
        for dimension in self._catalog.dimensions():
            table = self._catalog.table(dimension.reads[0].table)
            if not table or ("dimensions", dimension.name) in self._written.withheld:
                continue
            with self._attempt(f"the dimension {dimension.name}"):
                expression = self._expressions.of_dimension(dimension)
                column = table.column(dimension.name)
                if column and dimension.column != (table.name, column.name):
                    raise Untranslatable("a column of its table has the same name")
                name = column.name if column else dimension.name
                label = f"field {self._datasets[table.name]}.{name}"
                self._entries[label] = ("dimensions", dimension.name)
                role = {"name": name, "expression": expression, "dimension": {"is_time": False}}
                yield dimension, role | self._words(dimension)

    def _dataset(self, table: Table, dimensions: list[tuple[Dimension, Entry]]) -> Entry:
        fields = {column.name: self._field(column) for column in table.columns}
        for dimension, field in dimensions:
            if dimension.reads[0].table == table.name:
                fields[field["name"]] = fields.get(field["name"], {}) | field
        if table.name in self._expressions.counted:
            one = self._expressions.written(exp.convert(1))
            fields[ROW_FIELD] = {"name": ROW_FIELD, "expression": one, "datatype": "Integer"}
        source = ".".join(identifier(part).sql() for part in table.path)
        dataset = {
            "name": self._datasets[table.name],
            "source": source,
            "primary_key": [*table.key],
        }
        return filled(dataset | self._words(table) | {"fields": [*fields.values()]})

    def _field(self, column: Column) -> Entry:
        is_time = column.role == "time" or column.kind in ("date", "timestamp", "instant")
        is_number = column.kind in ("integer", "decimal") and column.role in (None, "measure")
        is_float = column.kind == "decimal" and _FLOATS.search(column.type)
        field = {
            "name": column.name,
            "expression": self._expressions.written(exp.column(column.name)),
            "dimension": None if is_number else {"is_time": is_time},
            "datatype": "Float" if is_float else _DATATYPES.get(column.kind),
        }
        hints = [f"Its unit is {column.unit}."] if column.unit else []
        hints += (
            ["It is a level: do not add it up over dates."] if column.over_time == "last" else []
        )
        return filled(field) | self._words(column, " ".join(hints))

    def _relationships(self) -> Iterator[Entry]:
        taken: set[str] = set()
        for join in (join for table in self._tables for join in table.joins if not join.backwards):
            with self._attempt(f"the join from {join.many} to {join.one}"):
                if join.valid:
                    raise Untranslatable("it takes the version at a date")
                many, one = self._datasets[join.many], self._datasets[join.one]
                name = _free(_plain_name(f"{many}_to_{join.role or one}"), taken)
                taken.add(name.lower())
                self._entries[f"relationship {name}"] = ("joins", _join_name(join))
                yield {
                    "name": name,
                    "from": many,
                    "to": one,
                    "from_columns": [*join.many_columns],
                    "to_columns": [*join.one_columns],
                }

    def _words(self, entry: Table | Column | Metric | Dimension, instructions: str = "") -> Entry:
        context = {"instructions": instructions, "synonyms": [*map(self._scrub, entry.synonyms)]}
        return filled(
            {"description": self._scrub(entry.description), "ai_context": filled(context)}
        )


def _join_name(join: Join) -> str:
    many = [f"{join.many}.{name}" for name in join.many_columns]
    return extension.join_name(many, [f"{join.one}.{name}" for name in join.one_columns])


def _plain_name(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_") or "model"


def _free(name: str, taken: Collection[str]) -> str:
    """Returns the name, with a number after it if `taken` has it in lower case."""
    names = (name if number == 1 else f"{name}_{number}" for number in range(1, len(taken) + 2))
    return next(each for each in names if each.lower() not in taken)
