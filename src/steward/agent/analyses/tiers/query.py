"""The SQL that scores every entity and names its tier."""

from datetime import date

from sqlglot import exp

from steward.agent.analyses.entity_events.activity import Stream
from steward.agent.analyses.tiers.question import Tiers
from steward.agent.analyses.tiers.rules import HIGH, RULES
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.measures import or_zero
from steward.agent.parse.meanings import Meanings
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Statement, day_literal, parsed
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Measure, Period
from steward.agent.wording.wording import Wording


def frequency_of(wording: Wording, tiers: Tiers) -> Measure | None:
    """What happens once a purchase, however many lines it has. None: each distinct time does."""
    definitions = wording.definitions
    metric = definitions.metric(tiers.value)
    rows = (metric.table, metric.filter, own_time(Compilation(wording), metric))
    for factor in filter(None, map(wording.view.metric, metric.factors)):
        if factor.table and definitions.function(factor) in ("count", "distinct"):
            counted = definitions.counted(factor)
            is_subject = counted and _same_ids(wording.scope, counted, tiers)
            if (
                factor.table,
                factor.filter,
                own_time(Compilation(wording), factor),
            ) == rows and not is_subject:
                return Measure(metric=factor.name)
    dated = definitions.table(own_columns(definitions.tree(tiers.activity.rows.time))[0].table)
    is_pointed_at = dated.name != metric.table
    ids = [c.name for c in dated.columns if c.role == "key" and (c.name,) != dated.key]
    foreign = {name for join in dated.joins for name in join.many_columns}
    # An id of nothing else, such as a receipt's, may gather several rows into one purchase.
    loose = [
        n
        for n in ids
        if n not in foreign and not _same_ids(wording.scope, Field(table=dated.name, name=n), tiers)
    ]
    if len(dated.key) == 1 and (is_pointed_at or not loose):
        return Measure(function="count", of=Field(table=dated.name, name=dated.key[0]))
    return None


def _same_ids(scope: Scope, field: Field, tiers: Tiers) -> bool:
    root = Meanings(scope).root
    return root(field) in [
        root(Field(table=table, name=name)) for table, name in tiers.subject.keys
    ]


class TierQuery:
    """Its part `tiered` has a row for each entity, with its figures, scores and `tier_number`."""

    def __init__(self, queries: Queries, tiers: Tiers, period: Period, reference: date) -> None:
        self._queries, self.statement = queries, Statement(Compilation(queries.wording))
        activity = tiers.activity.limited((), period)
        self.stream = Stream(
            queries, self.statement.compilation, activity, tiers.subject, tiers.intent.zone
        )
        source, clock, metric = self.stream.source, self.stream.clock, queries.definitions.metric
        last = clock.bucket("day", exp.Max(this=clock.time()))
        counted = frequency_of(queries.wording, tiers)
        times = exp.Count(this=exp.Distinct(expressions=[clock.time()]))
        figures = {
            "recency": exp.DateDiff(
                this=day_literal(reference), expression=last, unit=exp.var("DAY")
            ),
            "frequency": source.fragment(metric(counted).sql) if counted else times,
            "worth": or_zero(source.fragment(metric(tiers.value).sql)),
        }
        each = self.statement.add("figures", self.stream.by_entity(figures))
        # Equal sums of floating-point numbers can differ in their last digits.
        orders = {"r": "recency DESC", "f": "frequency", "m": "CAST(worth AS DECIMAL(38, 4))"}
        # RANK gives equal values one score, where NTILE would deal them out at random.
        below = {n: f"RANK() OVER (ORDER BY {order} NULLS LAST) - 1" for n, order in orders.items()}
        scores = (f"1 + FLOOR(5 * ({b}) / COUNT(*) OVER ()) AS {n}" for n, b in below.items())
        scored = exp.select("entity", *figures, *scores).from_(each)
        cases = " ".join(f"WHEN {rule} THEN {n}" for n, rule in enumerate(RULES.values(), 1))
        tiered = exp.select(*scored.named_selects, f"CASE {cases} END AS tier_number")
        self.tiered = self.statement.add(
            "tiered", tiered.from_(self.statement.add("scored", scored))
        )

    def name(self) -> exp.Expr:
        named = exp.case("tier_number")
        for number, tier in enumerate(RULES, 1):
            named = named.when(str(number), exp.convert(self._queries.wording.say(f"tiers_{tier}")))
        return named.as_("tier")

    def table(self) -> exp.Select:
        return (
            exp.select(
                self.name(),
                "COUNT(*) AS members",
                "COUNT(*) / SUM(COUNT(*)) OVER () AS share_of_members",
                "SUM(worth) AS total_value",
                "SUM(worth) / NULLIF(SUM(SUM(worth)) OVER (), 0) AS share_of_value",
                "SUM(recency) / COUNT(*) AS average_days_since_last",
                "SUM(frequency) / COUNT(*) AS average_frequency",
                "SUM(worth) / COUNT(*) AS average_value",
            )
            .from_(self.tiered)
            .group_by("tier_number")
            .order_by(parsed("tier_number"))
        )

    def limits(self) -> exp.Select:
        """How many came only once, and where the high scores begin."""
        return exp.select(
            "COUNT(*) AS members",
            "COUNT(CASE WHEN frequency = 1 THEN 1 END) AS only_once",
            f"MAX(CASE WHEN r >= {HIGH} THEN recency END) AS recent_within_days",
            "MIN(CASE WHEN r < 3 THEN recency END) AS lapsed_from_days",
            f"MIN(CASE WHEN f >= {HIGH} THEN frequency END) AS frequent_from",
            f"MIN(CASE WHEN m >= {HIGH} THEN worth END) AS valuable_from",
        ).from_(self.tiered)

    def repeats(self) -> exp.Select:
        again = "COUNT(CASE WHEN frequency > 1 THEN 1 END)"
        columns = (
            "COUNT(*) AS members",
            f"{again} AS came_again",
            f"{again} / COUNT(*) AS repeat_rate",
        )
        return exp.select(*columns).from_(self.tiered)
