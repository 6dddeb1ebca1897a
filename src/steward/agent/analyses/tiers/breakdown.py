"""Any metrics for each tier, each from its own rows so that none is counted twice."""

from sqlglot import exp

from steward.agent.analyses.entity_events.activity import Activity, Stream
from steward.agent.analyses.tiers.query import TierQuery
from steward.agent.analyses.tiers.question import Tiers
from steward.agent.compile.blocks import Rows, rows_of
from steward.agent.compile.compilation import Selection
from steward.agent.compile.measures import divided, or_zero
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import grouped, identifier
from steward.agent.queries.hidden_rows import check_sides
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import stacked
from steward.agent.tasks.intent import Measure, Period
from steward.catalog.model import Metric


def breakdown_query(queries: Queries, tiers: Tiers, query: TierQuery, period: Period) -> exp.Select:
    """Its columns are the tier, the period or group if there is one, and the measures."""
    definitions, compilation = queries.definitions, query.statement.compilation
    intent = tiers.intent.model_copy(update={"period": period})
    parts: dict[tuple[Rows, str | None], str] = {}
    selections: dict[str, Selection] = {}

    def figure(measure: Measure, metric: Metric) -> exp.Expr:
        if metric.formula:
            tree = exp.paren(definitions.tree(metric.formula), copy=False)
            for division in reversed(list(tree.find_all(exp.Div))):
                division.replace(divided(division.left, division.right))
            for name in list(tree.find_all(exp.Column)):
                name.replace(
                    grouped(figure(measure, definitions.metric(Measure(metric=name.name))))
                )
            return tree.unnest()
        rows = rows_of(compilation, intent, measure, metric, intent.filters)
        part = exp.Max(
            this=exp.column(parts.setdefault((rows, metric.sql), f"part_{len(parts) + 1}"))
        )
        return or_zero(part) if definitions.is_amount(metric) else part

    def block(rows: Rows) -> exp.Select:
        stream = Stream(queries, compilation, Activity("", rows), tiers.subject, intent.zone)
        query.stream.match(stream)
        selections[rows.table] = stream.source.selection
        keys: dict[str, exp.Expr] = {"tier_number": exp.column("tier_number", query.tiered)}
        if intent.groups:
            keys["segment"] = stream.source.field(intent.groups[0], "label")
        elif intent.grain:
            keys["segment"] = stream.clock.bucket(intent.grain, fiscal=intent.fiscal)
        aggregates = {
            name: stream.source.fragment(sql) if own == rows else exp.cast(exp.null(), "int")
            for (own, sql), name in parts.items()
        }
        on = exp.column("entity", query.tiered).eq(stream.entity())
        return stream.select(keys | aggregates).join(query.tiered, on=on).group_by(*keys.values())

    aliases, split = Aliases(), ["segment"] * bool(intent.groups or intent.grain)
    for taken in ("tier", "tier_number", "segment"):
        aliases.new(taken)
    columns = [
        figure(measure, metric).as_(identifier(aliases.new(metric.name), compilation.dialect))
        for measure, metric in zip(
            intent.measures, map(definitions.metric, intent.measures), strict=True
        )
    ]
    blocks = stacked(map(block, dict.fromkeys(rows for rows, _ in parts)))
    for measure in intent.measures:
        check_sides(
            queries.wording, measure, [selections[table] for table in definitions.tables(measure)]
        )
    return (
        exp.select(query.name(), *split, *columns)
        .from_(query.statement.add("parts", blocks))
        .group_by("tier_number", *split)
        .order_by(*(f"{name} NULLS LAST" for name in ("tier_number", *split)))
    )
