"""The SQL that scores every entity and names its tier, and the queries over those scores."""

from dataclasses import dataclass
from datetime import date

from sqlglot import exp

from steward.agent.analyses.entity_events.entities import Entity
from steward.agent.analyses.entity_events.steps import Activity
from steward.agent.analyses.entity_events.stream import Stream
from steward.agent.analyses.tiers.task import HIGH, RULES, Tiers
from steward.agent.compile.blocks import Rows, rows_of
from steward.agent.compile.compilation import Selection
from steward.agent.compile.formulas import divided, or_zero
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import grouped, identifier
from steward.agent.queries.hidden_rows import check_sides
from steward.agent.queries.statements import Statement, day_literal, own_sql, union_all
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.tasks.periods import Period
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric

_CAME_AGAIN = "COUNT(CASE WHEN frequency > 1 THEN 1 END)"
_REPEAT_COLUMNS = (
    "COUNT(*) AS members",
    f"{_CAME_AGAIN} AS came_again",
    f"{_CAME_AGAIN} / NULLIF(COUNT(*), 0) AS repeat_rate",
)
# For each aggregate that a breakdown needs, by its rows and its SQL, its column and its metric.
Parts = dict[tuple[Rows, str | None], tuple[str, Metric]]


@dataclass(frozen=True)
class Plan:
    task: Tiers  # with its entity and value settled
    entity: Entity
    value: Measure  # with the asker's corrections
    frequency: Measure | None  # None counts distinct times
    activity: Activity  # the value's rows, within the query's filters
    intent: Intent  # its measures, if any, are shown for each tier


class TierSql:
    """Builds a table with a row for each entity: its figures, its scores and its `tier_number`."""

    def __init__(self, wording: Wording, plan: Plan, reference_day: date) -> None:
        self._wording, self._plan, self.statement = wording, plan, Statement(wording)
        start = plan.intent.period.start if plan.intent.period else None
        self._period = Period(start=start, end=reference_day)
        self._stream = stream = self._stream_of(plan.activity.limited((), self._period).rows)
        last_day = stream.clock.bucket("day", exp.Max(this=stream.clock.time()))
        figures = {
            "recency": exp.DateDiff(
                this=day_literal(reference_day), expression=last_day, unit=exp.var("DAY")
            ),
            "frequency": self._frequency(),
            "worth": or_zero(stream.aggregate(wording.definitions.metric(plan.value))),
        }
        each = self.statement.add("figures", stream.by_entity(figures))
        # Equal sums of floating-point numbers can differ in their last digits.
        orders = {"r": "recency DESC", "f": "frequency", "m": "CAST(worth AS DECIMAL(38, 4))"}
        # RANK gives equal values one score, where NTILE would deal them out at random.
        below = {n: f"RANK() OVER (ORDER BY {order} NULLS LAST) - 1" for n, order in orders.items()}
        scores = (f"1 + FLOOR(5 * ({b}) / COUNT(*) OVER ()) AS {n}" for n, b in below.items())
        scored = exp.select("entity", *figures, *scores).from_(each)
        cases = " ".join(f"WHEN {rule} THEN {n}" for n, rule in enumerate(RULES.values(), 1))
        tiered = exp.select(*scored.named_selects, f"CASE {cases} END AS tier_number")
        self._tiered = self.statement.add(
            "tiered", tiered.from_(self.statement.add("scored", scored))
        )

    def _tier_name(self) -> exp.Expr:
        named = exp.case("tier_number")
        for number, tier in enumerate(RULES, 1):
            named = named.when(str(number), exp.convert(self._wording.say(f"tiers_{tier}")))
        return named.as_("tier")

    def tiers(self) -> exp.Select:
        return (
            exp.select(
                self._tier_name(),
                "COUNT(*) AS members",
                "COUNT(*) / SUM(COUNT(*)) OVER () AS share_of_members",
                "SUM(worth) AS total_value",
                "SUM(worth) / NULLIF(SUM(SUM(worth)) OVER (), 0) AS share_of_value",
                "SUM(recency) / COUNT(*) AS average_days_since_last",
                "SUM(frequency) / COUNT(*) AS average_frequency",
                "SUM(worth) / COUNT(*) AS average_value",
            )
            .from_(self._tiered)
            .group_by("tier_number")
            .order_by(own_sql("tier_number"))
        )

    def limits(self) -> exp.Select:
        """Selects how many came only once, and where the high scores begin."""
        return exp.select(
            "COUNT(*) AS members",
            "COUNT(CASE WHEN frequency = 1 THEN 1 END) AS only_once",
            f"MAX(CASE WHEN r >= {HIGH} THEN recency END) AS recent_within_days",
            "MIN(CASE WHEN r < 3 THEN recency END) AS lapsed_from_days",
            f"MIN(CASE WHEN f >= {HIGH} THEN frequency END) AS frequent_from",
            f"MIN(CASE WHEN m >= {HIGH} THEN worth END) AS valuable_from",
        ).from_(self._tiered)

    def repeats(self) -> exp.Select:
        return exp.select(*_REPEAT_COLUMNS).from_(self._tiered)

    def repeats_by_segment(self) -> exp.Select:
        """Selects for each segment the rate that a filter on that segment would give."""
        segment = self._segment(self._stream)
        each = self._stream.by_entity({"segment": segment, "frequency": self._frequency()})
        counted = self.statement.add("in_segments", each.group_by(segment.copy()))
        select = exp.select("segment", *_REPEAT_COLUMNS).from_(counted).group_by("segment")
        return select.order_by("segment NULLS LAST")

    def measures_by_tier(self) -> exp.Select:
        """Selects the tier, the segment if there is a split, and the measures.

        Each aggregate comes from its own rows, so that no join counts a row twice.
        """
        intent, definitions = self._plan.intent, self._wording.definitions
        aliases, columns = Aliases(), []
        parts: Parts = {}
        for taken in ("tier", "tier_number", "segment"):
            aliases.new(taken)
        for measure in intent.measures:
            metric = definitions.metric(measure)
            alias = identifier(aliases.new(metric.name), self.statement.compilation.dialect)
            columns.append(self._figure(measure, metric, parts).as_(alias))

        blocks = []
        selections: dict[str, Selection] = {}
        for rows in dict.fromkeys(rows for rows, _ in parts):
            stream = self._stream_of(rows)
            self._stream.match(stream)
            selections[rows.table] = stream.source.selection
            blocks.append(self._block(stream, rows, parts))
        for measure in intent.measures:
            sides = [selections[table] for table in definitions.tables(measure)]
            check_sides(self._wording, measure, sides)

        split = ["segment"] if intent.groups or intent.grain else []
        return (
            exp.select(self._tier_name(), *split, *columns)
            .from_(self.statement.add("parts", union_all(blocks)))
            .group_by("tier_number", *split)
            .order_by(*(f"{name} NULLS LAST" for name in ("tier_number", *split)))
        )

    def _figure(self, measure: Measure, metric: Metric, parts: Parts) -> exp.Expr:
        """Returns the metric in terms of the blocks' columns, and adds those to `parts`."""
        definitions = self._wording.definitions
        if metric.formula:
            tree = exp.paren(definitions.tree(metric.formula), copy=False)
            for division in reversed(list(tree.find_all(exp.Div))):
                division.replace(divided(division.left, division.right))
            for name in list(tree.find_all(exp.Column)):
                inner = definitions.metric(Measure(metric=name.name))
                name.replace(grouped(self._figure(measure, inner, parts)))
            return tree.unnest()
        intent = self._plan.intent.model_copy(update={"period": self._period})
        [own] = (part for part in definitions.aggregates(measure) if part.name == metric.name)
        rows = rows_of(self.statement.compilation, intent, measure, own, intent.filters)
        column, _ = parts.setdefault((rows, metric.sql), (f"part_{len(parts) + 1}", metric))
        part = exp.Max(this=exp.column(column))
        return or_zero(part) if definitions.is_amount(metric) else part

    def _block(self, stream: Stream, rows: Rows, parts: Parts) -> exp.Select:
        """Selects the aggregates of these rows for each tier, and NULL for all others."""
        keys: dict[str, exp.Expr] = {"tier_number": exp.column("tier_number", self._tiered)}
        if self._plan.intent.groups or self._plan.intent.grain:
            keys["segment"] = self._segment(stream)
        aggregates = {
            name: stream.aggregate(metric) if own == rows else exp.cast(exp.null(), "int")
            for (own, _), (name, metric) in parts.items()
        }
        on = exp.column("entity", self._tiered).eq(stream.entity())
        return stream.select(keys | aggregates).join(self._tiered, on=on).group_by(*keys.values())

    def _segment(self, stream: Stream) -> exp.Expr:
        intent = self._plan.intent
        if intent.grain:
            return stream.clock.bucket(intent.grain, fiscal=intent.fiscal)
        return stream.source.field(intent.groups[0], "label")

    def _frequency(self) -> exp.Expr:
        if counted := self._plan.frequency:
            return self._stream.aggregate(self._wording.definitions.metric(counted))
        return exp.Count(this=exp.Distinct(expressions=[self._stream.clock.time()]))

    def _stream_of(self, rows: Rows) -> Stream:
        return Stream(self.statement.compilation, rows, self._plan.entity, self._plan.intent.zone)
