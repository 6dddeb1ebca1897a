"""One statement with each variant's units and, for each outcome, its mean and its spread."""

from collections.abc import Callable

from sqlglot import exp

from steward.agent.analyses.experiment.design import Design
from steward.agent.analyses.experiment.variants import MOST_VARIANTS
from steward.agent.analyses.outcomes.fraction import Term, row_part, total
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, Group, Rows
from steward.agent.compile.clock import time_of
from steward.agent.compile.compilation import Compilation, Selection
from steward.agent.compile.formulas import divided, or_zero
from steward.agent.compile.joins.versions import version_date
from steward.agent.compile.plan import Aliases
from steward.agent.compile.spelling import identifier
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Field, Filter, Measure
from steward.catalog.model import Join, Metric

Sides = tuple[exp.Expr, exp.Expr | None]  # of one unit: an outcome's top and bottom


class ExperimentQuery:
    """Columns: variant, units, the standard error of each outcome, then their values."""

    def __init__(self, compilation: Compilation, design: Design, root: Field | None) -> None:
        """`root` is the key that the unit's column refers to, which other tables may reach."""
        self._compilation, self._design, self._root = compilation, design, root
        self._definitions = compilation.definitions
        self._terms = [t for o in design.outcomes if o.fraction for t in o.fraction.terms]
        self._is_local = all(term.metric.table == design.table for term in self._terms)
        self._blocks: dict[Rows, tuple[Block, list[exp.Expr]]] = {}

    def sql(self) -> str:
        design, key = self._design, self._definitions.table(self._design.table).key
        is_row = design.unit is None or (design.unit.table, (design.unit.name,)) == (
            design.table,
            key,
        )
        is_flat = self._is_local and all(term.function != "distinct" for term in self._terms)
        query = self._of_rows() if is_row and is_flat else self._of_units()
        query = query.order_by(ordered(exp.column("variant"))).limit(MOST_VARIANTS + 2)
        return query.sql(self._compilation.dialect, pretty=True)

    def selections(self, measure: Measure) -> list[Selection]:
        """Returns the rows of each table that the measure is made of. Call it after `sql`."""
        tables = self._definitions.tables(measure)
        return [b.source.selection for rows, (b, _) in self._blocks.items() if rows.table in tables]

    def _of_rows(self) -> exp.Select:
        block = self._assignments([Group("variant", self._design.variant)])
        block.source.field(self._design.variant)  # its values matter, so a mask is refused
        sides = self._sides(lambda term, filters: row_part(block.source, term, filters))
        return block.select(*self._figures(block.keys["variant"].copy(), sides))

    def _of_units(self) -> exp.Select:
        compilation, unit = self._compilation, self._design.unit
        if compilation.is_suppressed:
            raise Declined("metrics_only", compilation.wording.say("experiment_needs_units"))
        if unit is None:
            table = compilation.wording.table(self._design.table)
            raise AskBack(compilation.wording.say("experiment_no_unit", table=table))
        block = self._assignments([])
        key = block.source.field(unit, "identity")
        arm = exp.cast(block.source.field(self._design.variant), "text")
        is_single = exp.Count(this=exp.Distinct(expressions=[arm.copy()])).eq(1)
        variant = exp.case().when(is_single, exp.Min(this=arm))
        units = block.select(key.as_("unit_id"), variant.as_("variant")).group_by(key.copy())
        units = units.where(exp.not_(key.copy().is_(exp.null())))

        sides, variant_of = self._sides(self._unit_part), exp.column("variant", "units")
        query = exp.select(*self._figures(variant_of, sides)).from_(units.subquery("units"))
        for number, (each, columns) in enumerate(self._blocks.values()):
            self._compilation.matches.append((block.source.selection, each.source.selection))
            name = f"outcomes_{number + 1}"
            on = exp.column("unit_id", name).eq(exp.column("unit_id", "units"))
            outcomes = each.select(each.keys["unit_id"].copy().as_("unit_id"), *columns)
            query = query.join(outcomes.subquery(name), on=on, join_type="left")
        return query.group_by(variant_of.copy())

    def _assignments(self, groups: list[Group]) -> Block:
        """A period limits the outcomes, and who took part only if their own rows date those."""
        design = self._design
        is_dated = self._is_local or all(self._is_dated_by_unit(t.metric) for t in self._terms)
        metric = self._terms[0].metric if is_dated else None
        return Block(self._compilation, design.intent, self._rows(design.table, metric), groups)

    def _is_dated_by_unit(self, metric: Metric) -> bool:
        intent = self._design.intent
        if not intent.period:
            return False
        time = self._definitions.tree(time_of(self._compilation, metric, intent.dated_by))
        return {column.table for column in own_columns(time)} == {self._design.table}

    def _rows(self, table: str, dated: Metric | None) -> Rows:
        design, intent = self._design, self._design.intent
        filters = tuple(f for f in intent.filters if self._definitions.reaches(table, f.field))
        time = (
            time_of(self._compilation, dated, intent.dated_by) if dated and intent.period else None
        )
        condition = design.filter if table == design.table else None
        as_of = version_date(self._compilation, dated) if dated else None
        period, rate_date = intent.period if time else None, dated.rate_date if dated else None
        return Rows(table, condition, time, filters, (), period, as_of=as_of, rate_date=rate_date)

    def _unit_part(self, term: Term, filters: tuple[Filter, ...]) -> exp.Expr:
        table, wording = term.metric.table or "", self._compilation.wording
        rows = self._rows(table, term.metric)
        if rows not in self._blocks:
            ways = (f for f in (self._design.unit, self._root) if f)
            unit = next((f for f in ways if self._definitions.reaches(table, f)), None)
            if unit is None:
                names = {"table": wording.table(table), "other": wording.table(self._design.table)}
                raise AskBack(wording.say("experiment_no_link", **names))
            block = Block(self._compilation, self._design.intent, rows, [Group("unit_id", unit)])
            block.source.field(unit, "identity")
            self._compilation.joins.update(self._links(unit))
            self._blocks[rows] = block, []
        block, columns = self._blocks[rows]
        part, name = row_part(block.source, term, filters), f"part_{len(columns) + 1}"
        call: exp.Expr = exp.Sum(this=part)
        if term.function == "distinct":
            call = exp.Count(this=exp.Distinct(expressions=[part]))
        columns.append(call.as_(name))
        return or_zero(exp.column(name, f"outcomes_{list(self._blocks).index(rows) + 1}"))

    def _links(self, reached: Field) -> list[Join]:
        """The two sides of the match must be masked alike, like those of any join."""
        unit = self._design.unit
        if unit is None or unit == reached:
            return []
        columns = {"many_columns": (unit.name,), "one_columns": (reached.name,)}
        return [Join(many=unit.table, one=reached.table, **columns)]

    def _sides(self, part: Callable[[Term, tuple[Filter, ...]], exp.Expr]) -> list[Sides]:
        def side(terms: tuple[Term, ...], measure: Measure) -> exp.Expr:
            return total(terms, [part(term, measure.filters) for term in terms])

        return [
            (side(f.top, o.measure), side(f.bottom, o.measure) if f.bottom else None)
            for o in self._design.outcomes
            if (f := o.fraction)
        ]

    def _figures(self, variant: exp.Expr, sides: list[Sides]) -> list[exp.Expr]:
        aliases, count = Aliases(), exp.Count(this=exp.Star())
        figures: dict[str, exp.Expr] = {
            aliases.new("variant"): variant,
            aliases.new("units"): count,
        }
        values = {}
        for outcome, (top, bottom) in zip(self._design.outcomes, sides, strict=True):
            of = outcome.measure.of
            name = aliases.new(of.name if of else self._definitions.metric(outcome.measure).name)
            base = exp.Sum(this=bottom.copy()) if bottom else count.copy()
            value = values[name] = divided(exp.Sum(this=top.copy()), base.copy())
            spread: exp.Expr = exp.Variance(this=top.copy())
            if bottom:  # the delta method, since the rows of one unit are not independent
                joint = exp.CovarSamp(this=top.copy(), expression=bottom.copy())
                spread += (exp.Variance(this=bottom.copy()) * value - joint * 2) * value
                spread = exp.Abs(this=spread)  # rounding can take a zero just below zero
            figures[aliases.new(f"{name}_error")] = divided(exp.Sqrt(this=spread * count), base)
        named = (figures | values).items()
        return [
            exp.alias_(node, identifier(name, self._compilation.dialect)) for name, node in named
        ]
