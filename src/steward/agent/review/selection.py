"""Which rows enter one figure of a query, by the conditions anywhere in the statement."""

from collections.abc import Collection, Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from steward.agent.review.links import Links, group_keys, joined, window_of
from steward.agent.review.statement import Statement, and_parts, own
from steward.catalog.model import ColumnRef


class Selection:
    def __init__(self, links: Links, figure: exp.Expr, columns: Collection[ColumnRef]) -> None:
        """`columns` are those whose conditions matter to the caller."""
        self._statement, self._links, self._figure = links.statement, links, figure
        selects = [links.select]
        # An outer query can still drop rows by these columns if no total has mixed their values.
        if self._keeps_apart(columns):
            every = (scope.expression for scope in self._statement.scopes)
            selects += [s for s in every if _holds(self._statement.selects_under(s), links.select)]
        self._selects = _with_feeders(self._statement, selects)

    def decided(self, ignored: Collection[set[str]] = ()) -> set[ColumnRef]:
        """The columns that are tested or grouped by.

        A test against just one of the `ignored` sets of values does not count.
        """
        decided: set[ColumnRef] = set()
        for select in self._selects:
            windows = own(select, exp.Window)
            keys = [key for window in windows for key in window.args.get("partition_by") or ()]
            tests = own(select, exp.Predicate, exp.Where, exp.Case, exp.If)
            for part in (*tests, *group_keys(select), *keys):
                for column in (c for c in part.find_all(exp.Column) if c.parent_select is select):
                    test = column.find_ancestor(exp.Predicate)
                    if not (self._is_idle(column) or (test and literals(test) in ignored)):
                        decided.update(o.reference for o in self._statement.origins_behind(column))
        return decided

    def conditions(self) -> list[exp.Expr]:
        """The tests of single rows that select the figure's rows, in the catalog's names."""
        found: list[exp.Expr] = []
        for select in self._selects:
            parts = (part for clause in self._clauses(select) for part in and_parts(clause))
            tests = [self._statement.in_catalog_names(p) for p in parts if self._is_row_test(p)]
            # NOT IN and NOT EXISTS name the rows to leave out.
            found += (
                [exp.not_(exp.and_(*tests))] if tests and select.find_ancestor(exp.Not) else tests
            )
        return found

    def _clauses(self, select: exp.Expr) -> Iterator[exp.Expr | None]:
        yield from (clause.this for clause in own(select, exp.Having))
        yield select.args.get("where")
        yield from (join.args.get("on") for join in select.args.get("joins") or ())
        calls = own(select, exp.AggFunc)
        if select is self._links.select:  # its other figures may take other rows
            calls = list(self._figure.find_all(exp.AggFunc))
        for call in calls:
            if isinstance(call.parent, exp.Filter):
                yield call.parent.expression
            yield from (branch.this for branch in call.find_all(exp.If) if only_value(branch))

    def _is_row_test(self, test: exp.Expr) -> bool:
        columns = list(test.find_all(exp.Column))
        return (
            len({column.table for column in columns}) == 1
            and all(map(self._statement.origin, columns))
            and not self._is_idle(test)
            and not test.find(exp.Query, exp.AggFunc, exp.Window)
        )

    def _is_idle(self, node: exp.Expr) -> bool:
        """Whether it is in the ON of a LEFT JOIN that takes no rows from the figure."""
        links, join = self._links, node.find_ancestor(exp.Join, exp.Select)
        if not (isinstance(join, exp.Join) and join.side == "LEFT" and join.parent is links.select):
            return False
        # A later join, or WHERE, may pass the condition on to the figure's rows.
        later = [each for each in links.joins if (each.index or 0) > (join.index or 0)]
        parts = filter(None, (self._figure, links.select.args.get("where"), *later))
        used = {links.alias_of(column) for part in parts for column in part.find_all(exp.Column)}
        return joined(join) not in used and not any(each.args.get("using") for each in later)

    def _keeps_apart(self, columns: Collection[ColumnRef]) -> bool:
        """Whether the rows behind one value of the figure all agree in these columns."""
        links, view = self._links, self._statement.view
        call = self._figure.find(exp.AggFunc)
        window = window_of(call) if call else None
        keys = list(window.args.get("partition_by") or ()) if window else group_keys(links.select)
        for test in and_parts(links.select.args.get("where")):
            sides = (test.this, test.expression) if isinstance(test, exp.EQ) else ()
            if not all(map(links.alias_of, sides)):  # matched to an outer query's row
                keys.extend(side for side in sides if links.alias_of(side))
        origins = list(filter(None, map(self._statement.origin, keys)))
        fixed: set[str] = set()
        for table in (origin.table for origin in origins):
            names = {origin.column.name for origin in origins if origin.table.name == table.name}
            if table.key and names.issuperset(table.key):
                fixed.add(table.name)
            joins = (join for join in table.joins if join.many == table.name)
            fixed.update(join.one for join in joins if names.issuperset(join.many_columns))
        fixed = fixed.union(*map(view.reachable, fixed))
        grouped = {origin.reference for origin in origins}
        return all(column in grouped or column.table in fixed for column in columns)


def only_value(branch: exp.Expr) -> exp.Expr | None:
    """The `x` of `CASE WHEN … THEN x END` or `IF(…, x, 0)`, which only filters; else None."""
    case = branch.parent if branch.arg_key == "ifs" else None
    if case and (case.this or len(case.args["ifs"]) > 1):
        return None
    other = case.args.get("default") if case else branch.args.get("false")
    return branch.args["true"] if other is None or other.sql() in ("0", "0.0", "NULL") else None


def literals(test: exp.Expr) -> set[str]:
    return {node.name for node in test.find_all(exp.Literal, exp.Null, exp.Boolean)}


def _holds(selects: Collection[exp.Expr], select: exp.Expr) -> bool:
    return any(each is select for each in selects)  # two queries with one text are equal


def _with_feeders(statement: Statement, selects: list[exp.Expr]) -> list[exp.Expr]:
    """Adds the queries that these select from or match rows with, but no scalar subquery."""
    found: list[exp.Expr] = []
    waiting = list(selects)
    while waiting:
        query = waiting.pop().unnest()
        if isinstance(query, exp.SetOperation):
            waiting += [query.left, query.right]
        elif isinstance(query, exp.Lateral):
            waiting.append(query.this)
        elif (scope := statement.scope_for(query)) and not _holds(found, query):
            found.append(query)
            sources = statement.sources(scope).values()
            waiting += [source.expression for source in sources if isinstance(source, Scope)]
            tests = own(query, exp.In, exp.Exists, exp.Any, exp.All)
            waiting += filter(None, (test.find(exp.Query) for test in tests))
    return found
