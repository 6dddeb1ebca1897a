"""Checks a join on the data, before any answer rests on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sqlglot import exp

from steward.agent.queries.mandatory_filters import with_mandatory_filters
from steward.catalog.model import Join
from steward.catalog.snapshot import Snapshot
from steward.catalog.unsaved import Unsaved
from steward.core.errors import ConfigError
from steward.policy.gateway import Gateway
from steward.policy.request import QueryFailed, Refused, Request

_Run = Callable[[exp.Select], tuple[Any, ...]]


class Checked(NamedTuple):
    join: Join
    rows: int  # those of the `many` side that have a key
    matched: int
    sql: str


def checked_joins(gateway: Gateway, request: Request, after: Unsaved) -> list[Checked]:
    """Checks each join that the edit adds. Raises if one would repeat rows, or matches none.

    The request's subject has to see all rows of both tables.
    """

    def run(query: exp.Select) -> tuple[Any, ...]:
        sql = with_mandatory_filters(query.sql(after.dialect), after, bool).sql
        try:
            return gateway.run(sql, request).rows[0]
        except (Refused, QueryFailed) as error:
            # A filter that carries may name a table that is hidden from the subject.
            is_unknown = isinstance(error, Refused) and error.rule == "unknown_name"
            cause = "It involves data that you do not see." if is_unknown else error
            raise ConfigError(f"The join could not be checked on the data. {cause}") from None

    return [_checked(join, after, run) for join in _new_joins(after)]


def _new_joins(after: Unsaved) -> Iterator[Join]:
    before = after.earlier(after.version)
    for name in after.changed("table"):
        old, new = before.table(name), after.table(name)
        known = {join.condition for join in old.joins} if old else set()
        yield from (join for join in (new.joins if new else ()) if join.condition not in known)


def _checked(join: Join, catalog: Snapshot, run: _Run) -> Checked:
    keys = (*join.one_columns, *(join.valid or ())[:1])
    repeated = _filled(catalog, join.one, "o", join.one_columns).select(*_columns(keys, "o"))
    repeated = repeated.group_by(*_columns(keys, "o")).having(_count() > 1)
    if count := run(exp.select(_count()).from_(repeated.subquery("d")))[0]:
        raise ConfigError(
            f"{join.one} has several rows for {count:,} of its values of {', '.join(keys)}, so "
            f"this join would count rows of {join.many} twice. Join to a unique key"
            + ("." if join.valid else ", or give the dates between which each row is valid.")
        )
    if len(join.valid or ()) == 2 and (count := run(_overlaps(join, catalog))[0]):
        raise ConfigError(
            f"{count:,} pairs of rows of {join.one} are valid at the same time for one key, so "
            f"this join would count rows of {join.many} twice."
        )
    ends = _filled(catalog, join.one, "o", join.one_columns).distinct()
    ends = ends.select(*_columns(join.one_columns, "o"))
    pairs = zip(_columns(join.many_columns, "m"), _columns(join.one_columns, "k"), strict=True)
    query = _filled(catalog, join.many, "m", join.many_columns).select(
        _count().as_("with_key"), exp.Count(this=_columns(join.one_columns, "k")[0]).as_("matched")
    )
    query = query.join(
        ends.subquery("k"), on=exp.and_(*(a.eq(b) for a, b in pairs)), join_type="left"
    )
    rows, matched = run(query)
    if rows and not matched:
        raise ConfigError(f"No row of {join.many} has a match in {join.one} by {join.condition}.")
    return Checked(join, rows, matched, query.sql(catalog.dialect, pretty=True))


def _overlaps(join: Join, catalog: Snapshot) -> exp.Select:
    start, end = _columns(join.valid or (), "a")
    later_start = _columns(join.valid or (), "b")[0]
    pairs = zip(_columns(join.one_columns, "a"), _columns(join.one_columns, "b"), strict=True)
    same = exp.and_(*(a.eq(b) for a, b in pairs))
    query = exp.select(_count()).from_(_table(catalog, join.one, "a"))
    return query.join(_table(catalog, join.one, "b"), on=same).where(
        exp.or_(start < later_start, exp.and_(start.is_(exp.null()), _is_filled(later_start))),
        exp.or_(later_start < end, end.is_(exp.null())),
    )


def _filled(catalog: Snapshot, name: str, alias: str, keys: Sequence[str]) -> exp.Select:
    """Returns a query, with no columns yet, of the table's rows that have these keys."""
    query = exp.Select().from_(_table(catalog, name, alias))
    return query.where(*map(_is_filled, _columns(keys, alias)))


def _is_filled(column: exp.Column) -> exp.Expr:
    return exp.not_(column.is_(exp.null()))


def _table(catalog: Snapshot, name: str, alias: str) -> exp.Expr:
    table = catalog.table(name)
    assert table, "a join is between tables of the catalog"
    parts = (exp.to_identifier(part, quoted=True) for part in reversed(table.path))
    return exp.alias_(
        exp.Table(**dict(zip(("this", "db", "catalog"), parts, strict=False))), alias, table=True
    )


def _columns(names: Sequence[str], alias: str) -> list[exp.Column]:
    return [exp.column(exp.to_identifier(name, quoted=True), alias) for name in names]


def _count() -> exp.Count:
    return exp.Count(this=exp.Star())
