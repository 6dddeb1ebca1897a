"""Checks the catalog files' metrics and dimensions against its tables."""

from collections.abc import Iterable

from sqlglot import exp

from steward.catalog.entries import DimensionEntry, MetricEntry
from steward.catalog.merge import Merged, Placed
from steward.catalog.model import ColumnRef, Dimension, Metric
from steward.catalog.names import Fragments, Names
from steward.catalog.resolve_conversions import with_conversion
from steward.catalog.resolve_populations import with_populations
from steward.catalog.resolve_timing import derived_timing, own_timing
from steward.core.errors import ConfigError, did_you_mean

Spellings = dict[str, str]  # by the name in lower case
MAX_METRIC_DEPTH = 30

_AGGREGATE_KEYS = set(
    "table sql filter time rate_date over_time per carry active first_per among".split()
)
_VARIANT_KEYS = set(
    "of filter over_time window from_last_day to_date average_per offset offset_to converts "
    "among".split()
)
_INHERITED = {"format", "unit", "grain", "fill", "every_period"}  # unless a variant has its own
_COPIED = _INHERITED | {"description", "synonyms", "min", "max", "owner", "pitfalls", "hidden"}


def resolve_dimensions(merged: Merged, names: Names) -> list[Dimension]:
    dimensions = []
    for placed in merged.dimensions.values():
        with merged.unless_stale(placed):
            dimensions.append(_dimension(placed, names))
    return dimensions


def resolve_metrics(merged: Merged, names: Names, dimensions: list[Dimension]) -> list[Metric]:
    splits = spellings(dimension.name for dimension in dimensions)
    valid = spellings(placed.name for placed in merged.metrics.values())
    while True:  # leaving one out can break the metrics that name it
        resolver = _Resolver(merged, names, valid, splits)
        for key in valid:
            resolver.add(key)
        if resolver.resolved.keys() >= valid.keys():
            written = [resolver.resolved.pop(key) for key in valid]
            return [*written, *resolver.resolved.values()]
        valid = {key: name for key, name in valid.items() if key in resolver.resolved}


def _dimension(placed: Placed[DimensionEntry], names: Names) -> Dimension:
    tree, reads = names.fragment(placed.entry.sql, f"{placed.place}.sql")
    if not reads or _aggregates(tree):
        raise ConfigError(f"{placed.place}.sql: a dimension reads columns and does not aggregate.")
    also = [names.along(name, f"{placed.place}.also") for name in placed.entry.also]
    return Dimension(
        **placed.entry.model_dump(exclude={"sql", "also"}),
        also=tuple(column for _, column in also),
        also_via=tuple(via for via, _ in also) if any(via for via, _ in also) else (),
        name=placed.name,
        sql=tree.sql(names.dialect),
        reads=reads,
        column=ColumnRef(tree.table, tree.name) if isinstance(tree, exp.Column) else None,
        curated=placed.curated,
    )


class _Resolver:
    """Resolves each metric after those that it names."""

    def __init__(self, merged: Merged, names: Names, metrics: Spellings, splits: Spellings) -> None:
        self._merged, self._names, self._metrics, self._splits = merged, names, metrics, splits
        self.resolved: dict[str, Metric] = {}  # by the name in lower case
        self._tried: set[str] = set()
        self._under_way: list[str] = []

    def add(self, name: str) -> None:
        """Resolves the metric, unless it is a generated one that no longer fits."""
        placed = self._merged.metrics[name.lower()]
        if placed.name in self._tried:
            return
        self._tried.add(placed.name)
        self._under_way.append(placed.name)
        with self._merged.unless_stale(placed):
            self.resolved[name.lower()] = self._resolve(placed)
        self._under_way.pop()

    def metric(self, name: str, place: str) -> Metric:
        """Returns a metric that another names at `place`."""
        if name.lower() not in self.resolved:
            name = known(name, self._metrics, "metric", place)
            if name in self._under_way:
                cycle = [*self._under_way[self._under_way.index(name) :], name]
                raise ConfigError(f"{place}: its formula needs itself: {' > '.join(cycle)}.")
            if len(self._under_way) >= MAX_METRIC_DEPTH:
                raise ConfigError(f"{place}: metrics nest more than {MAX_METRIC_DEPTH} deep.")
            self.add(name)
        if name.lower() not in self.resolved:
            raise ConfigError(f"{place}: it needs '{name}', which has a mistake.")
        return self.resolved[name.lower()]

    def _resolve(self, placed: Placed[MetricEntry]) -> Metric:
        entry, place = placed.entry, placed.place
        _check_keys(entry, place)
        metric = self._described(placed)
        if entry.formula:
            return self._with_formula(metric, entry.formula, place)
        if entry.of:
            return self._variant(metric, self.metric(entry.of, f"{place}.of"), entry, place)
        home = self._names.table(entry.table or "", f"{place}.table")
        return self._aggregate(metric.model_copy(update={"table": home.name}), entry, place)

    def _described(self, placed: Placed[MetricEntry]) -> Metric:
        """Returns the metric with all but what computes it."""
        entry, place, metrics = placed.entry, placed.place, self._metrics
        return Metric(
            **entry.model_dump(include=_COPIED),
            name=placed.name,
            target=entry.target and known(entry.target, metrics, "metric", f"{place}.target"),
            factors=tuple(known(n, metrics, "metric", f"{place}.factors") for n in entry.factors),
            explain_by=tuple(
                known(n, self._splits, "dimension", f"{place}.explain_by") for n in entry.explain_by
            ),
            curated=placed.curated,
        )

    def _with_formula(self, metric: Metric, formula: str, place: str) -> Metric:
        tree = self._names.parse(formula, place)
        parts = []
        for node in tree.find_all(exp.Column):
            parts.append(self.metric(node.name, f"{place}.formula").name)
            node.set("this", exp.to_identifier(parts[-1], quoted=True))
        if not parts or _aggregates(tree):
            raise ConfigError(
                f"{place}.formula: write arithmetic over other metrics, such as a / b."
            )
        update = {"formula": tree.sql(self._names.dialect), "parts": tuple(dict.fromkeys(parts))}
        return metric.model_copy(update=update)

    def _aggregate(self, metric: Metric, entry: MetricEntry, place: str) -> Metric:
        fragments = Fragments(self._names, metric.table or "", place)
        sql = fragments.resolve("sql", entry.sql or "")
        tree = self._names.parse(sql, place)
        if not (_aggregates(tree) or tree.find(exp.Anonymous)):
            raise ConfigError(f"{place}.sql: it must aggregate, as in sum({entry.sql}).")
        if entry.active and entry.time:
            raise ConfigError(f"{place}.time: the dates under `active` date this metric.")
        time = entry.active[0] if entry.active else entry.time
        update = {
            "sql": sql,
            "filter": entry.filter and fragments.resolve("filter", entry.filter),
            "time": time and fragments.resolve("time", time),
            "rate_date": entry.rate_date and fragments.resolve("rate_date", entry.rate_date),
            "timing": own_timing(entry, place, fragments.resolve),
            "is_flow": entry.over_time == "sum",
            "reads": fragments.reads,
        }
        return self._with_populations(metric.model_copy(update=update), entry, place)

    def _variant(self, metric: Metric, base: Metric, entry: MetricEntry, place: str) -> Metric:
        """Returns the metric as `base` computes it, with what the entry changes."""
        inherited = {key: getattr(base, key) for key in _INHERITED - entry.model_fields_set}
        metric = metric.model_copy(update=inherited)
        if base.formula:
            return self._variant_of_formula(metric, base, entry, place)
        fragments = Fragments(self._names, base.table or "", place)
        conditions = [base.filter, entry.filter and fragments.resolve("filter", entry.filter)]
        trees = [self._names.parse(sql, place) for sql in conditions if sql]
        timing = derived_timing(base.timing, base.grain, entry, place)
        needs = [*base.needs, base.name]
        if entry.converts:
            later = self.metric(entry.converts.to, f"{place}.converts.to")
            timing = with_conversion(timing, base, later, entry.converts, fragments)
            needs.append(later.name)
            # Its figures are those of the later metric.
            shown = {"format", "unit"} - entry.model_fields_set
            metric = metric.model_copy(update={key: getattr(later, key) for key in shown})
        update = {
            **base.model_dump(include={"table", "sql", "time", "rate_date", "is_flow"}),
            "among": tuple(self._moved(name, metric, entry, place) for name in base.among),
            "filter": exp.and_(*trees).sql(self._names.dialect) if trees else None,
            "timing": timing,
            "needs": tuple(needs),
            "reads": tuple(dict.fromkeys((*base.reads, *fragments.reads))),
        }
        return self._with_populations(metric.model_copy(update=update), entry, place)

    def _moved(self, name: str, metric: Metric, entry: MetricEntry, place: str) -> str:
        """Returns the name of a set of `among`, at the entry's offset if it has one."""
        if not (entry.offset or entry.offset_to):
            return name
        moved = Metric(name=f"{metric.name}: {name}", hidden=True, curated=metric.curated)
        offset = MetricEntry(of=name, offset=entry.offset, offset_to=entry.offset_to)
        moved = self._variant(moved, self.metric(name, place), offset, place)
        self.resolved[moved.name.lower()] = moved
        return moved.name

    def _variant_of_formula(
        self, metric: Metric, base: Metric, entry: MetricEntry, place: str
    ) -> Metric:
        """A window, an offset or a filter of a formula is the formula over those of its parts."""
        if entry.average_per or entry.converts or entry.over_time == "average":
            raise ConfigError(
                f"{place}.of: '{base.name}' is a formula. Take the average or the conversion of "
                "each of its parts, and write a formula over those."
            )
        tree = self._names.parse(base.formula or "", place)
        changes = entry.model_dump(include=entry.model_fields_set & _VARIANT_KEYS)
        parts = {}
        for name in base.parts:
            part = Metric(name=f"{metric.name}: {name}", hidden=True, curated=metric.curated)
            part = self._variant(part, self.metric(name, place), MetricEntry(**changes), place)
            self.resolved[part.name.lower()] = part
            parts[name] = part.name
        for node in tree.find_all(exp.Column):
            node.set("this", exp.to_identifier(parts[node.name], quoted=True))
        update = {"formula": tree.sql(self._names.dialect), "parts": tuple(parts.values())}
        return metric.model_copy(update={**update, "needs": (*base.needs, base.name)})

    def _with_populations(self, metric: Metric, entry: MetricEntry, place: str) -> Metric:
        return with_populations(metric, entry, place, self.metric, self._names)


def _check_keys(entry: MetricEntry, place: str) -> None:
    given = {key for key in _AGGREGATE_KEYS | _VARIANT_KEYS | {"formula"} if getattr(entry, key)}
    if entry.of:
        kind, allowed = "`of`", _VARIANT_KEYS
    elif entry.formula and not given & {"table", "sql", "filter", "time"}:
        kind, allowed = "`formula`", {"formula"}
    elif entry.table and entry.sql and not entry.formula:
        kind, allowed = "`table` and `sql`", _AGGREGATE_KEYS
    else:
        raise ConfigError(f"{place}: give either `table` and `sql`, or `formula` alone, or `of`.")
    if wrong := sorted(given - allowed):
        advice = " Add a metric that is `of` this one." if wrong[0] in _VARIANT_KEYS else ""
        raise ConfigError(f"{place}.{wrong[0]}: it does not go with {kind}.{advice}")


def _aggregates(tree: exp.Expr) -> bool:
    return any(not node.find_ancestor(exp.Query) for node in tree.find_all(exp.AggFunc))


def spellings(names: Iterable[str]) -> Spellings:
    return {name.lower(): name for name in names}


def known(name: str, valid: Spellings, kind: str, place: str) -> str:
    if name.lower() not in valid:
        raise ConfigError(f"{place}: unknown {kind} '{name}'.{did_you_mean(name, valid.values())}")
    return valid[name.lower()]
