"""Imports a model's tables: their keys, joins, dates, dimensions and facts."""

from collections import Counter
from collections.abc import Collection
from contextlib import AbstractContextManager, suppress

from sqlglot import exp

from steward.catalog.words import identifier_key
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable
from steward.knowledge_ingest.semantic.dates import DATE_KINDS, UNITS, Dates, underlying
from steward.knowledge_ingest.semantic.expressions import Expressions, parse
from steward.knowledge_ingest.semantic.graph import Graph, Link
from steward.knowledge_ingest.semantic.model import Dataset, Field, Model, Relationship

_CALENDAR_WORDS = {"calendar", "date", "day", "spine"}


class Tables:
    def __init__(
        self, into: Imported, model: Model, graph: Graph, expressions: Expressions, dates: Dates
    ) -> None:
        self._into, self._model, self._graph = into, model, graph
        self._expressions, self._dates = expressions, dates
        self._names = Counter(f.name.lower() for each in graph.tables for f in each.fields)
        self._version_dates: dict[Dataset, str] = {}  # the column at which its as-of joins look

    def add_all(self) -> None:
        into, graph = self._into, self._graph
        for link in sorted(self._model.relationships, key=lambda each: bool(each.valid)):
            with into.attempt(f"the relationship {link.name}"):
                self._add_join(link)
        graph.name_roles()
        for dataset in graph.tables:
            if not dataset.is_passed_over:
                self._add_table(dataset)
            for field in (each for each in dataset.fields if not each.is_passed_over):
                if field.kind == "filter":
                    with into.attempt(f"the filter {field.name}"):
                        self._add_filter(dataset, field)
                elif not field.aggregation:
                    with self._attempt(dataset, field):
                        self._add_field(dataset, field)

    def time(self, dataset: Dataset, using: Collection[str] = ()) -> exp.Expr | None:
        """Returns what dates the table's rows, if the model leaves no doubt."""
        if version_date := self.version_date(dataset):
            return version_date
        if own := self._own_times(dataset):
            return own[0] if len(own) == 1 else None
        found = []
        for end in {link.one for link in self._graph.links if link.many is dataset}:
            words = identifier_key(self._graph.tables[end].path[-1]).split()
            ways = self._graph.ways(dataset, end, using) if _CALENDAR_WORDS & set(words) else []
            found += [(way, time) for way in ways for time in self._own_times(end)]
        chosen = [(way, time) for way, time in found if way[0].name.lower() in using] or found
        if len(chosen) != 1 or not isinstance(chosen[0][1], exp.Column):
            return None
        [(way, time)] = chosen
        return self._graph.column(way, way[-1].one, time.name)

    def version_date(self, dataset: Dataset) -> exp.Expr | None:
        """Returns the date that the as-of joins within its reach must be given."""
        for start, column in self._version_dates.items():
            if ways := self._graph.ways(dataset, start):
                return self._graph.column(ways[0], start, column)
        return None

    def dating(self, home: Dataset, time: exp.Expr, unit: str) -> Entry:
        """Returns the keys of a metric that goes by this date, with a row for each `unit`."""
        version_date = self.version_date(home)
        if version_date and version_date != time:
            raise Untranslatable("it goes by another date than its table's as-of relationship")
        return {"time": self._into.sql(time)} | ({"grain": unit} if unit in UNITS[1:] else {})

    def _attempt(self, dataset: Dataset, field: Field) -> AbstractContextManager[None]:
        """A skipped field's name gets the reason, unless every question about time uses it."""
        if field.name.lower() in (*UNITS, "date"):
            return self._into.attempt(f"the field {field.name}")
        synonyms = [name for name in field.words["synonyms"] if name.lower() not in UNITS]
        about = self._expressions.about(field, dataset.name)
        return self._into.attempt_named("field", field.name, synonyms, about)

    def _own_times(self, dataset: Dataset) -> list[exp.Expr]:
        """Returns its time fields that are dates. A month cut from another of them is none."""
        found = []
        for field in dataset.fields:
            with suppress(Untranslatable):
                tree = self._expressions.of_field(dataset, field) if field.kind == "time" else None
                if tree and self._dates.is_date(tree):
                    stored = underlying(tree)
                    found.append(stored if self._dates.is_date(stored) else tree)
        return list(dict.fromkeys(found))

    def _add_join(self, link: Relationship) -> None:
        graph, stored = self._graph, self._expressions.stored_column
        many, one = graph.dataset(link.many), graph.dataset(link.one)
        if link.is_passed_over:
            graph.links.append(Link(link.name, many, one, {}))
            return
        if not (link.is_supported and link.pairs):
            raise Untranslatable("Steward follows only many-to-one joins on equal columns")
        by = [stored(many, name) for name, _ in link.pairs]
        to = [stored(one, name) for _, name in link.pairs]
        valid = [stored(one, name) for name in link.valid]
        day = self._checked_version_date(link, many, one, valid) if valid else ""
        tables = graph.tables
        if entry := self._into.add_join(tables[many], by, tables[one], to, link.one_to_one, valid):
            if list(entry["valid"]) != valid:
                raise Untranslatable("another relationship joins the same keys at another date")
            graph.links.append(Link(link.name, many, one, entry))
            self._version_dates |= {many: day} if day else {}

    def _checked_version_date(
        self, link: Relationship, many: Dataset, one: Dataset, valid: list[str]
    ) -> str:
        """Steward takes a version at the date of the metric's rows, so that must be this one."""
        graph, day = self._graph, self._expressions.stored_column(many, link.dated_by)
        columns = [graph.tables[many].column(day), *map(graph.tables[one].column, valid)]
        if not all(column and column.kind in DATE_KINDS for column in columns):
            raise Untranslatable("Steward joins by a range only where that is of dates")
        wanted = graph.column((), many, day)
        for dataset in (each for each in graph.tables if graph.ways(each, many)):
            taken = self.version_date(dataset)
            is_dated_apart = dataset is not many and self._own_times(dataset)
            if is_dated_apart or (taken and taken != wanted):
                raise Untranslatable(
                    f"it takes a version at {day}, and the rows of {dataset.name} have another date"
                )
        return day

    def _add_table(self, dataset: Dataset) -> None:
        into, table = self._into, self._graph.tables[dataset]
        if dataset.key:
            with into.attempt(f"the key of {dataset.name}"):
                columns = [self._expressions.stored_column(dataset, name) for name in dataset.key]
                into.add_key(table, columns)
        if self._graph.plays_role(dataset):
            return
        entry = into.table(table)
        is_renamed = dataset.name.lower() != table.path[-1].lower()
        names = [*dataset.words["synonyms"], *([dataset.name] if is_renamed else [])]
        entry.update(dataset.words, synonyms=[*entry.get("synonyms", ()), *names])
        time = self.time(dataset)
        if isinstance(time, exp.Column) and time.table == table.name and not time.db:
            entry["time"] = time.name

    def _add_filter(self, dataset: Dataset, field: Field) -> None:
        tree = self._expressions.of_rows(parse(field), dataset)
        condition = tree.sql(self._into.catalog.dialect).replace('"', "")
        self._into.glossary[field.name] = {
            "definition": f"{field.words['description']} Rows where {condition}.".strip(),
            "synonyms": field.words["synonyms"],
            "about": [self._graph.tables[dataset].name],
        }

    def _add_field(self, dataset: Dataset, field: Field) -> None:
        into, table = self._into, self._graph.tables[dataset]
        tree = self._expressions.of_field(dataset, field)
        is_own = isinstance(tree, exp.Column) and tree.table == table.name and not tree.db
        if is_own and self._is_key(dataset, tree.name) and field.name.lower() == tree.name.lower():
            # Its synonyms tend to name the table that it leads to.
            into.describe(table, tree.name, {"description": field.words["description"]})
        elif field.kind == "fact":
            self._add_fact(dataset, field, tree, is_own=is_own)
        elif self._graph.plays_role(dataset):
            self._add_role_dimension(dataset, field, tree)
        else:
            owner = into.catalog.table(tree.table) if isinstance(tree, exp.Column) else None
            words = field.words
            if field.kind == "time" and self._own_times(dataset):
                # "By month" is to go by the date: a month's name would add up different years.
                words = words | {
                    "synonyms": [s for s in words["synonyms"] if s.lower() not in UNITS]
                }
            into.add_dimension(owner or table, field.name, tree, words)

    def _add_fact(self, dataset: Dataset, field: Field, tree: exp.Expr, *, is_own: bool) -> None:
        """A computed fact lives on in the metrics that name it."""
        table = self._graph.tables[dataset]
        if not is_own and table.column(field.name):
            raise Untranslatable("it is computed, and its table has a column of the same name")
        if is_own and not self._graph.plays_role(dataset):
            is_amount = self._dates.kind(tree) in ("integer", "decimal")
            role = {"role": "measure"} if is_amount and not self._is_key(dataset, tree.name) else {}
            self._into.describe(table, tree.name, field.words | role, field.name)

    def _add_role_dimension(self, dataset: Dataset, field: Field, tree: exp.Expr) -> None:
        if self._into.is_personal(self._graph.tables[dataset], tree):
            return  # as a dimension, it would pass for something that many people share
        ways = self._graph.ways_to_role(dataset)
        if not ways:
            raise Untranslatable(f"no relationship that Steward follows leads to {dataset.name}")
        is_shared = self._names[field.name.lower()] > 1
        name = f"{dataset.name}_{field.name}" if is_shared else field.name
        for way in ways:
            tree = self._expressions.of_field(dataset, field, way)
            self._into.add_role_dimension(self._graph.tables[way[0].many], name, tree, field.words)

    def _is_key(self, dataset: Dataset, column: str) -> bool:
        """Whether the column is one by which the table is joined."""
        name = f"{self._graph.tables[dataset].name}.{column}"
        return any(name in (*join["many"], *join["one"]) for join in self._into.joins)
