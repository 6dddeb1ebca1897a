"""Keeps cells that are hidden from the asker from being read as empty ones."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from steward.agent.compile.compilation import Compilation
from steward.agent.queries.row_limits import always_meet, filter_tests
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.policy.access import Treatment
from steward.policy.describe import clear_only_where

BLANK = {Treatment.NULLIFY, Treatment.HIDDEN}
_SKIP_NULLS = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Median)
_KEEP_NULLS = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Cast, exp.Round, exp.Abs)


def without_hidden_cells(wording: Wording, intent: Intent) -> Intent:
    """Returns the intent, limited to rows that have a value wherever a hidden one would mislead.

    A total of the salaries that a manager sees is a true figure with a stated scope. A count by
    salary band is true only of the rows that show a salary, so it gets that filter, which the
    sentence then states. Where no filter can help, as in a count of the staff with no salary, it
    declines.
    """
    reads = _Reads(wording, intent)
    if misread := reads.misread():
        raise _declined(wording, misread[0])
    tables = [table for measure in intent.measures for table in wording.definitions.tables(measure)]
    filters = list(intent.filters)
    for field in dict.fromkeys(reads.needing_values()):
        if not all(wording.definitions.reaches(table, field) for table in tables):
            raise _declined(wording, ColumnRef(field.table, field.name))
        if not any(_requires_value(wording.scope, condition, field) for condition in filters):
            filters.append(Filter(field=field, test="missing", negated=True))
    return intent.model_copy(update={"filters": tuple(filters)})


def partly_hidden_reads(wording: Wording, intent: Intent) -> set[ColumnRef]:
    """Returns the partly hidden columns that the intent measures or filters by."""
    reads = _Reads(wording, intent)
    found = {read for condition in reads.filters for read in reads.of_field(condition.field)}
    return found.union(*(reads.of_measure(measure) for measure in reads.measures))


def check_no_hidden_cells(wording: Wording, compilation: Compilation) -> None:
    """For a statement that follows single things, in which an empty cell means "did not"."""
    for column in sorted({column for column, _ in compilation.uses} - compilation.filled):
        if _is_partial(wording.scope, column):
            raise _declined(wording, column)


def _requires_value(scope: Scope, condition: Filter, field: Field) -> bool:
    is_own = scope.definitions.same(condition.field, field)
    return is_own and condition.test == "missing" and condition.negated


class _Reads:
    """How an intent reads the columns that are hidden in some of the rows that it selects."""

    def __init__(self, wording: Wording, intent: Intent) -> None:
        self._wording, self._intent, self._definitions = wording, intent, wording.definitions
        # The filter of a share picks the part, and leaves the total as it is.
        self._tests = [] if intent.share else filter_tests(wording.scope, intent.filters)
        self.measures = [*intent.measures, *(each.measure for each in intent.thresholds)]
        self.filters = [*intent.filters, *(f for each in self.measures for f in each.filters)]

    def of_field(self, field: Field) -> list[ColumnRef]:
        reads = self._definitions.dimension(field).reads
        return [read for read in reads if _is_partial(self._wording.scope, read, self._tests)]

    def of_measure(self, measure: Measure) -> set[ColumnRef]:
        return {column for tree in self._fragments(measure) for column in self._in(tree)}

    def misread(self) -> list[ColumnRef]:
        """Returns the columns whose hidden cells no further filter could keep out of the figure."""
        found = [
            read
            for condition in self.filters
            if condition.negated != (condition.test == "missing")  # it keeps the empty cells
            for read in self.of_field(condition.field)
        ]
        for measure in self.measures:
            found += sorted(self._unevenly_read(measure) | self._tested_for_empty(measure))
        return found

    def needing_values(self) -> Iterator[Field]:
        """Yields the columns in which each counted row must have a value."""
        intent, definitions = self._intent, self._definitions
        fields = [] if intent.rows_of else list(intent.groups)
        for field in fields:
            column = definitions.dimension(field).column
            if column and intent.measures and _is_always_blank(self._wording.scope, column):
                raise Declined("masked", self._wording.say("masked", name=self._name(field)))
        # A filter on a plain column passes no empty cell, but the total of a share is unfiltered.
        fields += [f.field for f in self.filters if intent.share or not definitions.column(f.field)]
        fields += [intent.dated_by] if intent.dated_by and intent.grain else []
        for field in fields:
            for read in self.of_field(field):
                if _has_blanks(self._wording.scope, read):
                    yield Field(table=read.table, name=read.column, via=field.via)
        fills_zeros = intent.groups and (intent.thresholds or intent.compare)
        for measure in self.measures:
            for metric in definitions.aggregates(measure):
                tree = definitions.tree(metric.sql)
                if fills_zeros or not (self._skips_hidden(tree) or self._is_plain_total(tree)):
                    for read in sorted(self._in(tree)):
                        yield Field(table=read.table, name=read.column)

    def _name(self, field: Field) -> str:
        return self._wording.field(field)

    def _fragments(self, measure: Measure) -> list[exp.Expr]:
        metrics = self._definitions.aggregates(measure)
        return [self._definitions.tree(sql) for each in metrics for sql in (each.sql, each.filter)]

    def _in(self, tree: exp.Expr) -> set[ColumnRef]:
        columns = (ColumnRef(node.table, node.name) for node in own_columns(tree))
        return {
            column for column in columns if _is_partial(self._wording.scope, column, self._tests)
        }

    def _unevenly_read(self, measure: Measure) -> set[ColumnRef]:
        """Returns the partly hidden columns that some of its aggregates read and others do not."""
        by_aggregate: list[set[ColumnRef]] = []
        for metric in self._definitions.aggregates(measure):
            in_filter = self._in(self._definitions.tree(metric.filter))
            for call in self._definitions.tree(metric.sql).find_all(exp.AggFunc):
                whole = call.parent if isinstance(call.parent, exp.Filter) else call
                by_aggregate.append(in_filter | self._in(whole))
        return set.union(*by_aggregate) - set.intersection(*by_aggregate) if by_aggregate else set()

    def _tested_for_empty(self, measure: Measure) -> set[ColumnRef]:
        """Returns the partly hidden columns for which it counts or fills in the empty cells."""
        found: set[ColumnRef] = set()
        for tree in self._fragments(measure):
            if self._skips_hidden(tree) or self._is_plain_total(tree):
                continue
            for test in tree.find_all(exp.Is, exp.Coalesce, exp.NullSafeEQ, exp.NullSafeNEQ):
                is_negated = isinstance(test.parent, exp.Not) or bool(test.args.get("negate"))
                needs_value = isinstance(test, exp.Is) and is_negated and test.right == exp.null()
                if not (needs_value or test.find(exp.AggFunc)):
                    found |= self._in(test)
        return found

    def _skips_hidden(self, node: exp.Expr) -> bool:
        """Whether hidden cells leave it NULL, as they do `sum(salary * 12)`."""
        if isinstance(node, exp.Column):
            return bool(self._in(node))
        passes_on = isinstance(node, (*_SKIP_NULLS, *_KEEP_NULLS))
        return passes_on and any(map(self._skips_hidden, node.iter_expressions()))

    def _is_plain_total(self, tree: exp.Expr) -> bool:
        """Whether it is one sum, over all groups, to which a row with hidden cells adds nothing."""
        columns = {ColumnRef(node.table, node.name) for node in own_columns(tree)}
        return (
            isinstance(tree, exp.Sum)
            and not self._intent.groups
            and not tree.find(exp.Case, exp.If, exp.Predicate)
            and all(number.name == "0" for number in tree.find_all(exp.Literal))
            and columns == self._in(tree)
        )


def _is_partial(scope: Scope, column: ColumnRef, tests: Sequence[exp.Expr] = ()) -> bool:
    """Whether it is clear in only some of the rows that pass the `tests`."""
    access = scope.access.table(column.table)
    conditions = clear_only_where(access, column.column) if access else []
    return bool(conditions) and not always_meet(scope, tests, conditions)


def _treatments(scope: Scope, column: ColumnRef) -> set[Treatment]:
    access = scope.access.table(column.table)
    return {grant.treatments[column.column] for grant in access.grants} if access else set()


def _has_blanks(scope: Scope, column: ColumnRef) -> bool:
    """Any other mask shows as a mask, and so makes a group that nobody takes for empty."""
    return not BLANK.isdisjoint(_treatments(scope, column))


def _is_always_blank(scope: Scope, column: ColumnRef) -> bool:
    return _treatments(scope, column) <= BLANK


def _declined(wording: Wording, column: ColumnRef) -> Declined:
    name = wording.field(Field(table=column.table, name=column.column))
    return Declined("masked", wording.say("partly_masked", name=name))
