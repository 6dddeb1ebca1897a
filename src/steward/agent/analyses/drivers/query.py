"""Two statements over the same rows: one screens each feature alone, one groups by the best."""

from collections.abc import Sequence
from dataclasses import replace

from sqlglot import exp

from steward.agent.analyses.drivers.features import Feature
from steward.agent.analyses.outcomes.fraction import Fraction, Term, row_part, total
from steward.agent.compile.aggregate import ordered
from steward.agent.compile.blocks import Block, rows_of
from steward.agent.compile.compilation import Compilation
from steward.agent.compile.spelling import identifier
from steward.agent.queries.checks import check_access
from steward.agent.tasks.intent import Field, Intent
from steward.agent.wording.wording import Wording

TILES = 20
MOST_VALUES = 30
_SUMS = ("COUNT(*) AS row_count", "SUM(base) AS base", "SUM(amount) AS amount")


class DriverQueries:
    """Only this file's own names and numbers are written as text."""

    def __init__(self, wording: Wording, intent: Intent, fraction: Fraction) -> None:
        self._wording, self._intent, self._fraction = wording, intent, fraction
        self._name = "examples"
        while wording.view.table(self._name):  # a CTE must not hide a table
            self._name += "_"

    def screen(self, features: Sequence[Feature]) -> str:
        """Of the training rows: feature (-1 for all), value, least, most, rows, base, amount."""
        nothing = [
            "CAST(NULL AS TEXT) AS label",
            *(f"CAST(NULL AS DOUBLE) AS {n}" for n in ("least_value", "most_value")),
        ]
        parts = [
            exp.select("-1 AS feature", *nothing, *_SUMS).from_(self._name).where("held_out = 0")
        ]
        for place, feature in enumerate(features):
            name = f"feature_{place}"
            known = exp.select().from_(self._name).where(f"held_out = 0 AND {name} IS NOT NULL")
            if feature.is_number:
                tile = f"FLOOR(PERCENT_RANK() OVER (ORDER BY {name}) * {TILES}) AS tile"
                tiles = known.select(name, "base", "amount", tile).subquery("tiles")
                ends = (f"MIN({name})", f"MAX({name})")
                parts.append(
                    exp.select(str(place), nothing[0], *ends, *_SUMS).from_(tiles).group_by("tile")
                )
                continue
            rank = f"ROW_NUMBER() OVER (ORDER BY COUNT(*) DESC, {name}) AS place"
            values = known.select(name, *_SUMS, rank).group_by(name).subquery("common")
            columns = (str(place), name, *nothing[1:], "row_count", "base", "amount")
            parts.append(exp.select(*columns).from_(values).where(f"place <= {MOST_VALUES}"))
        query = exp.union(*parts, distinct=False, copy=False)
        return self._with_examples(query, features, range(len(features)))

    def cells(self, features: Sequence[Feature], codes: dict[int, tuple[str, exp.Expr]]) -> str:
        """The code of each chosen feature, held_out, rows, base, amount, squares."""
        dialect = self._wording.view.dialect
        named = [exp.alias_(code, identifier(name, dialect)) for name, code in codes.values()]
        squares = "SUM(amount * amount / NULLIF(base, 0)) AS squares"
        keys = [*(code.copy() for _, code in codes.values()), exp.column("held_out")]
        query = exp.select(*named, "held_out", *_SUMS, squares).from_(self._name).group_by(*keys)
        query = query.order_by(*(ordered(exp.convert(n + 1)) for n in range(len(keys))))
        return self._with_examples(query, features, list(codes))

    def _with_examples(
        self, query: exp.Query, features: Sequence[Feature], used: Sequence[int]
    ) -> str:
        wording, intent, fraction = self._wording, self._intent, self._fraction
        compilation, measure, first = Compilation(wording), intent.measures[0], fraction.top[0]
        rows = rows_of(compilation, intent, measure, first.metric, intent.filters)
        is_shared = all(term.metric.filter == rows.filter for term in fraction.terms)
        block = Block(compilation, intent, rows if is_shared else replace(rows, filter=None), [])

        def side(terms: tuple[Term, ...]) -> exp.Expr:
            bare = (t._replace(metric=t.metric.model_copy(update={"filter": None})) for t in terms)
            return total(terms, [row_part(block.source, t) for t in (bare if is_shared else terms)])

        base = side(fraction.bottom) if fraction.bottom else exp.convert(1)
        figures = [side(fraction.top), base]
        nodes = {place: features[place].node(block.source) for place in used}
        held_out = self._held_out(block, figures, features)
        examples = block.select(
            figures[0].as_("amount"),
            base.as_("base"),
            held_out.as_("held_out"),
            *(node.as_(f"feature_{place}") for place, node in nodes.items()),
        ).where(base.copy() > 0)
        check_access(wording, compilation)
        wording.notices += compilation.notices
        return query.with_(self._name, examples, copy=False).sql(compilation.dialect, pretty=True)

    def _held_out(
        self, block: Block, figures: list[exp.Expr], features: Sequence[Feature]
    ) -> exp.Expr:
        """A quarter of the rows, the same each time, by a hash of the key or of a row's place."""
        table, access = block.source.table, self._wording.access
        mark: exp.Expr
        if table.key and access.sees_clear(table.name, table.key[0]):
            mark = block.source.field(Field(table=table.name, name=table.key[0]))
        else:
            nodes = [*figures, *(feature.node(block.source) for feature in features)]
            order = [ordered(node.copy()) for node in nodes if node.find(exp.Column)]
            mark = exp.Window(this=exp.RowNumber(), order=exp.Order(expressions=order))
        digit = exp.Substring(
            this=exp.MD5(this=exp.cast(mark, "text")), start=exp.convert(1), length=exp.convert(1)
        )
        return exp.case().when(digit.isin("0", "1", "2", "3"), exp.convert(1)).else_(exp.convert(0))
