"""An A/B test as the analysis needs it, from the catalog or from the question."""

from dataclasses import dataclass, field

from sqlglot import exp

from steward.agent.analyses.outcomes.outcome import Outcome
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.source import Source
from steward.agent.queries.checks import check_access
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.words import name_words

MOST_UNITS_TRIED = 4
LEAST_UNITS = 60
MOSTLY = 0.95


@dataclass(frozen=True)
class Design:
    table: str  # it says who got which variant
    variant: Field
    outcomes: tuple[Outcome, ...]
    intent: Intent  # the filters and the period
    unit: Field | None = None  # None where each row was randomised
    filter: str | None = None
    control: str | None = None
    arms: tuple[str, ...] = ()  # those asked about; default: all
    split: dict[str, float] = field(default_factory=dict)
    name: str = ""  # in the catalog, if it is there


def find_unit(queries: Queries, table: str, variant: Field, condition: str | None) -> Field | None:
    """The coarsest id whose rows stay within one variant, else the table's key.

    Taking one person's many rows as independent would make chance look significant.
    """
    found = queries.definitions.table(table)
    ids = [
        Field(table=table, name=column.name)
        for column in found.columns
        if column.role == "key" or name_words(column.name)[-1:] == ["id"]
        if found.key != (column.name,) and column.name != variant.name
    ]
    if ids and queries.suppresses(Intent(measures=(Measure(rows_of=table),))):
        raise Declined("metrics_only", queries.wording.say("experiment_needs_units"))
    nested = {}
    for candidate in ids[:MOST_UNITS_TRIED]:
        units, single = _count(queries, table, candidate, variant, condition)
        if units >= LEAST_UNITS and single >= MOSTLY * units:
            nested[candidate] = units
    if nested:
        return min(nested, key=nested.__getitem__)
    return Field(table=table, name=found.key[0]) if len(found.key) == 1 else None


def _count(
    queries: Queries, table: str, unit: Field, variant: Field, condition: str | None
) -> tuple[int, int]:
    """Its values, and those of them that have one variant."""
    compilation = Compilation(queries.wording)
    source = Source(compilation, table)
    key, arm = source.field(unit, "identity"), source.field(variant)
    conditions: list[exp.Expr] = [exp.not_(key.copy().is_(exp.null()))]
    conditions += [source.fragment(condition)] if condition else []
    arms = exp.Count(this=exp.Distinct(expressions=[arm])).as_("variants")
    each = source.select(arms).where(*conditions).group_by(key)
    query = exp.select("COUNT(*)", "COUNT(CASE WHEN variants <= 1 THEN 1 END)")
    check_access(queries.wording, compilation)
    result = queries.run(query.from_(each.subquery("each_unit")).sql(compilation.dialect))
    queries.cite(result)
    units, single = result.rows[0]
    return units, single
