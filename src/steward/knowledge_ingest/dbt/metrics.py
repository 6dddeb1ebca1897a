"""dbt's metrics of every type as Steward's, with hidden metrics for their inputs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from sqlglot import exp

from steward.catalog.words import identifier_key
from steward.knowledge_ingest.dbt.calls import (
    GRAINS,
    checked_unit,
    read_call,
    templates_of,
    with_slots,
)
from steward.knowledge_ingest.dbt.filters import Filters, Rows
from steward.knowledge_ingest.dbt.manifest import Manifest, Node, meta_of
from steward.knowledge_ingest.dbt.measures import Measure, entry_of
from steward.knowledge_ingest.dbt.semantic import Semantics, grain_of, words_of
from steward.knowledge_ingest.imported import Entry, Imported, Untranslatable

MAX_NESTING = 20
MAX_LENGTH = 9_999  # units of a window or an offset
_RATIO = ("numerator", "denominator")


@dataclass(frozen=True)
class Outer:
    """What the metrics that an input lies within ask of it."""

    filters: tuple[str, ...] = ()
    is_moved: bool = False  # by an offset or a window, so its rows are not of the period shown

    def filtered(self, holder: Node) -> "Outer":
        return replace(self, filters=(*self.filters, *templates_of(holder)))


class Metrics:
    def __init__(self, into: Imported, manifest: Manifest, semantics: Semantics) -> None:
        self._into, self._semantics = into, semantics
        self.filters = Filters(into, semantics, self.rows_of)
        self._nodes = {node["name"]: node for node in manifest.every("metrics")}
        self._measures = {
            node["name"]: Measure(model, node)
            for model in semantics.models.values()
            for node in model.parts("measures")
        }
        self._entries: dict[tuple[str, Outer], Entry] = {}
        self._helpers: dict[str, Entry] = {}
        self._under_way: list[str] = []

    def add_all(self) -> None:
        for name, node in self._nodes.items():
            words = words_of(node)
            with self._into.attempt_named("metric", name, words["synonyms"], self.about([name])):
                entry = self._entry(name, Outer())
                hidden = {"hidden": node["type_params"].get("is_private")}
                self._add(name, words | entry | hidden | (meta_of(node).get("steward") or {}))
        inputs = ((node.get("type_params") or {}).get("measure") for node in self._nodes.values())
        used = {measure["name"] for measure in inputs if measure}
        for name, measure in self._measures.items():
            if name not in used and name not in self._nodes:
                words = words_of(measure.node)
                about = self._semantics.columns_in(measure.model, measure.node)
                with self._into.attempt_named("measure", name, words["synonyms"], about):
                    self._add(name, words | self._simple(measure, {}, Outer()))
        # A label that is just a name again, its own or another's, only makes Steward ask.
        names = set(map(identifier_key, self._into.metrics))
        for metric in self._into.metrics.values():
            metric["synonyms"] = [
                s for s in metric.get("synonyms", ()) if identifier_key(s) not in names
            ]

    def rows_of(self, name: str) -> list[Rows]:
        """Returns what a question's groups split in the metric. It must be one that imports."""
        self._entry(name, Outer())
        measures = self._measures_of(name, set(), with_later=False)
        return list(dict.fromkeys(measure.rows for measure in measures if measure))

    def add_filtered(self, name: str, filters: tuple[str, ...], called: str) -> str:
        """Adds the metric over fewer rows as a hidden one, and returns its name."""
        helper = self._helper(called, self._entry(name, Outer(filters)))
        self._add(helper, self._helpers[helper])
        return helper

    def about(self, names: list[str]) -> list[str]:
        """Returns the tables and columns that the metrics read, or none if one is not here."""
        measures = [each for name in names for each in self._measures_of(name, set())]
        found = [self._semantics.columns_in(each.model, each.node) for each in measures if each]
        read = dict.fromkeys(column for columns in found for column in columns)
        return list(read) if all(measures) else []

    def _add(self, name: str, entry: Entry) -> None:
        """Adds the metric with the helpers that it rests on."""
        self._into.metrics[name] = entry
        parts = [entry.get("of"), entry.get("converts", {}).get("to")]
        if formula := entry.get("formula"):
            tree = exp.maybe_parse(formula, dialect=self._into.catalog.dialect)
            parts += (column.name for column in tree.find_all(exp.Column))
        for part in parts:
            if part in self._helpers and part not in self._into.metrics:
                self._add(part, self._helpers[part])

    def _entry(self, name: str, outer: Outer) -> Entry:
        if name not in self._nodes:
            raise Untranslatable(f"the manifest has no metric {name}")
        if name in self._under_way or len(self._under_way) > MAX_NESTING:
            raise Untranslatable(f"it needs itself, or nests more than {MAX_NESTING} deep")
        if (name, outer) not in self._entries:
            self._under_way.append(name)
            try:
                self._entries[name, outer] = self._translate(self._nodes[name], outer)
            finally:
                self._under_way.pop()
        return self._entries[name, outer]

    def _translate(self, node: Node, outer: Outer) -> Entry:
        given, outer = node.get("type_params"), outer.filtered(node)
        if not given:
            raise Untranslatable("it is in the format that dbt dropped in version 1.6")
        match node.get("type"):
            case "simple":
                used = given.get("measure") or {**given, "filter": None}
                return self._simple(self._own_measure(node), used, outer)
            case "ratio":
                top, bottom = (self._input(node, given[key], outer) for key in _RATIO)
                is_percent = "%" in (node.get("label") or "")
                return {
                    "formula": self._ratio(top, bottom),
                    "format": "percent" if is_percent else None,
                }
            case "derived":
                return self._derived(node, given, outer)
            case "cumulative":
                return self._cumulative(node, given, outer)
            case "conversion":
                return self._conversion(node, given["conversion_type_params"], outer)
        raise Untranslatable("Steward has no such type of metric")

    def _simple(self, measure: Measure | None, used: Node, outer: Outer) -> Entry:
        if measure is None:
            raise Untranslatable("its model has no table here")
        rows, templates = measure.rows, outer.filtered(used).filters
        calls = (read_call(call) for each in templates for call in with_slots(each)[1].values())
        if outer.is_moved and any(map(rows.is_dated_by, calls)):
            raise Untranslatable("it filters by its own date inside a window or an offset")
        entry = entry_of(measure, self._into, self._semantics)
        if conditions := [self.filters.condition(rows, each) for each in dict.fromkeys(templates)]:
            entry["filter"] = self._into.sql(exp.and_(*conditions))
        return entry | _filling(used)

    def _derived(self, node: Node, given: Node, outer: Outer) -> Entry:
        parts = {
            (used.get("alias") or used["name"]).lower(): self._input(node, used, outer)
            for used in given["metrics"]
        }
        tree = self._into.parse(given["expr"])
        if unknown := {column.name.lower() for column in tree.find_all(exp.Column)} - parts.keys():
            raise Untranslatable(f"it names {min(unknown)}, which is none of its metrics")
        formula = tree.transform(
            lambda each: (
                exp.column(parts[each.name.lower()], quoted=True)
                if isinstance(each, exp.Column)
                else each
            )
        )
        return {"formula": formula.sql(self._into.catalog.dialect)}

    def _cumulative(self, node: Node, given: Node, outer: Outer) -> Entry:
        options = given.get("cumulative_type_params") or {}
        outer = replace(outer, is_moved=True)
        measure, base = self._event(given.get("measure"), options.get("metric"), outer)
        if measure.is_level:
            raise Untranslatable("it accumulates a measure that does not add up over time")
        take = (options.get("period_agg") or "first").lower()
        entry = {
            "of": self._helper(f"{node['name']}_base", base),
            "over_time": "first_in_series" if take == "first" else take,
        }
        if grain := options.get("grain_to_date") or given.get("grain_to_date"):
            return entry | {"to_date": checked_unit(grain, GRAINS)}
        window = options.get("window") or given.get("window")
        return entry | {
            "window": _length(window, GRAINS) if window else "all",
            "from_last_day": bool(window),
        }

    def _conversion(self, node: Node, given: Node, outer: Outer) -> Entry:
        name, entity = node["name"], given["entity"]
        # A filter chooses the opportunities, and not what follows them.
        first, base = self._event(given.get("base_measure"), given.get("base_metric"), outer)
        then, later = self._event(
            given.get("conversion_measure"), given.get("conversion_metric"), Outer()
        )
        if not all(each.time and not each.is_level for each in (first, then)):
            raise Untranslatable("a conversion needs two measures of dated events")
        unit = max((grain_of(each.time or {}) for each in (first, then)), key=_fineness)
        opportunities = self._helper(f"{name}_opportunities", base | self._dated(first, unit))
        properties = [
            (each["base_property"], each["conversion_property"])
            for each in given.get("constant_properties") or ()
        ]
        by, *same = (
            f"{self._property(first, ours)} = {self._property(then, theirs)}"
            for ours, theirs in [(entity, entity), *properties]
        )
        to = self._helper(f"later_{then.node['name']}", later | self._dated(then, unit))
        converts: Entry = {"to": to, "by": by, "same": same}
        if window := given.get("window"):
            converts["within"] = _length(window, ("minute", "hour", *GRAINS))
        count = {"of": opportunities, "converts": converts, "fill": later.get("fill")}
        if (given.get("calculation") or "").lower() == "conversions":
            return count
        converted = self._helper(f"{name}_conversions", count)
        return {"formula": self._ratio(converted, opportunities), "format": "percent"}

    def _event(self, used: Node | None, metric: Node | None, outer: Outer) -> tuple[Measure, Entry]:
        """Returns an input that is a measure or, since dbt 1.12, a simple metric."""
        if used:
            measure = self._measures.get(used["name"])
            entry = self._simple(measure, used, outer)
        else:
            name = (metric or {}).get("name", "")
            entry = self._entry(name, outer.filtered(metric or {}))
            measure = self._own_measure(self._nodes[name]) if "table" in entry else None
        if measure is None:
            raise Untranslatable("its input is not a simple metric")
        return measure, entry

    def _dated(self, measure: Measure, unit: str) -> Entry:
        """dbt compares two events' times only as finely as their dimensions say."""
        assert measure.time
        time = self._semantics.expression(measure.model, measure.time)
        column = measure.model.table.column(time.name) if isinstance(time, exp.Column) else None
        if unit != "day":
            time = exp.TimestampTrunc(this=time, unit=exp.var(checked_unit(unit).upper()))
        elif not (column and column.kind == "date"):
            time = exp.cast(time, "date")
        return {"time": self._into.sql(time)}

    def _property(self, measure: Measure, name: str) -> str:
        model, last = measure.model, name.rpartition("__")[2]
        part = model.part("entities", last) or model.part("dimensions", last)
        if part is None:
            raise Untranslatable(f"{model.node['name']} has no {name}")
        tree = self._semantics.expression(model, part)
        if tree.find(exp.EQ):  # the catalog would read it as the sign between the two sides
            raise Untranslatable(f"it matches events by {name}, which is itself a comparison")
        return self._into.sql(tree)

    def _input(self, node: Node, used: Node, outer: Outer) -> str:
        """Returns the name of the metric that a formula takes, with its filter and offset."""
        window, grain = used.get("offset_window"), used.get("offset_to_grain")
        outer = replace(outer.filtered(used), is_moved=outer.is_moved or bool(window or grain))
        name, called = used["name"], f"{node['name']}_{used.get('alias') or used['name']}"
        entry = self._entry(name, outer)
        if outer.filters:
            name = self._helper(f"{called}_base" if window or grain else called, entry)
        if window:
            return self._helper(called, {"of": name, "offset": _length(window, GRAINS)})
        if grain:
            return self._helper(called, {"of": name, "offset_to": checked_unit(grain, GRAINS)})
        return str(name)

    def _helper(self, wish: str, entry: Entry) -> str:
        """Returns the name of a hidden metric that is computed so."""
        entry = entry | {"hidden": True}
        while (
            wish in self._nodes or wish in self._measures or self._helpers.get(wish, entry) != entry
        ):
            wish += "_part"
        self._helpers[wish] = entry
        return wish

    def _ratio(self, top: str, bottom: str) -> str:
        this, expression = (exp.column(name, quoted=True) for name in (top, bottom))
        return self._into.sql(exp.Div(this=this, expression=expression))

    def _own_measure(self, node: Node) -> Measure | None:
        given = node["type_params"]
        if own := given.get("metric_aggregation_params"):  # since dbt 1.12, with no measure
            model = self._semantics.models.get(own["semantic_model"])
            expr = given.get("expr") or own.get("expr")
            return Measure(model, {**own, "name": node["name"], "expr": expr}) if model else None
        return self._measures.get((given.get("measure") or {}).get("name", ""))

    def _measures_of(
        self, name: str, seen: set[str], *, with_later: bool = True
    ) -> Iterator[Measure | None]:
        """Yields each measure under the metric, and None for one that is not here."""
        if name in seen:
            return
        seen.add(name)
        node = self._nodes.get(name, {})
        if not (given := node.get("type_params")):
            yield None
            return
        conversion = given.get("conversion_type_params") or {}
        sides = ("base", "conversion") if with_later else ("base",)
        if given.get("measure") or given.get("metric_aggregation_params"):
            yield self._own_measure(node)
        for used in filter(None, (conversion.get(f"{side}_measure") for side in sides)):
            yield self._measures.get(used["name"])
        inputs = [
            *(given.get("metrics") or ()),
            *(given.get(key) for key in _RATIO),
            (given.get("cumulative_type_params") or {}).get("metric"),
            *(conversion.get(f"{side}_metric") for side in sides),
        ]
        for used in filter(None, inputs):
            yield from self._measures_of(used["name"], seen, with_later=with_later)


def _filling(used: Node) -> Entry:
    return {"fill": used.get("fill_nulls_with"), "every_period": used.get("join_to_timespine")}


def _length(window: Node, units: tuple[str, ...]) -> str:
    count, unit = window["count"], checked_unit(window["granularity"], units)
    if not 1 <= count <= MAX_LENGTH:
        raise Untranslatable(f"its window or offset is not 1 to {MAX_LENGTH:,} {unit}s long")
    return f"{count} {unit}" if count == 1 else f"{count} {unit}s"


def _fineness(unit: str) -> int:
    """Ranks a unit of time, the coarsest highest."""
    units = ("second", "minute", "hour", *GRAINS)
    return units.index(unit) if unit in units else -1
