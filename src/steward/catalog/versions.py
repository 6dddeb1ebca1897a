"""Tables that keep what was once true of a thing beside what is true of it now."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from steward.catalog.levels import is_snapshot, snapshot_date
from steward.catalog.model import Column, Join, Table
from steward.catalog.routes import plain_joins
from steward.catalog.words import identifier_key


def _words(text: str) -> frozenset[str]:
    return frozenset(map(identifier_key, text.split()))


_STARTS = _words("from start starts started begin begins began since effective eff 开始 生效")
_ENDS = _words(
    "to end ends ended until till thru through expiry expires expired expiration 结束 失效"
)
_VALIDITY = _words("valid validity effective eff scd 生效")
_CURRENT = _words("current latest")
_FLAG_WORDS = _CURRENT | _words("is flag flg ind indicator yn row record version dbt scd")
_HISTORIES = _words(
    "history histories hist versions revisions scd scd2 changes changelog audit transitions 历史"
)
_LOGS, _STATES = _words("log events updates"), _words("status state stage tier change")
_LINES = _words("lines items details")


class Past(NamedTuple):
    """The columns that tell a table's past rows from its present ones, as far as names show."""

    valid: tuple[str, ...] = ()  # the start, and the end if it has one
    flag: Column | None = None
    is_snapshot: bool = False


def past_of(table: Table, keys: tuple[str, ...]) -> Past | None:
    """Returns None unless some rows seem to be outdated for the thing that `keys` refer to."""
    kinds = ("date", "timestamp", "instant", "text")
    dates = [c for c in table.columns if c.kind in kinds or c.stored_as]
    dates = [c for c in dates if c.kind != "text" or c.role == "time" or _has(c.name, _VALIDITY)]
    dates.sort(key=lambda column: not _has(column.name, _VALIDITY))
    end = next((c.name for c in dates if _has(c.name, _ENDS)), None)
    start = next((c.name for c in dates if _has(c.name, _STARTS) and c.name != end), None)
    flag = next(filter(_is_flag, table.columns), None)
    if {read.column for read in table.filter_reads} & {end, flag and flag.name}:
        return None  # its mandatory filter keeps the present rows
    for finding in (each for each in table.findings if each.kind == "versions"):
        if not table.settled.get(finding.name, True):
            return None
        dated = {column.name for column in dates}
        return Past(tuple(each for each in finding.columns[1:] if each in dated), flag)
    name = table.path[-1]
    is_line = identifier_key(name).split()[-1:] in ([word] for word in _LINES)
    if start and (_has(start, _VALIDITY) or (end and not is_line)):
        return Past((start, end) if end else (start,), flag)
    if is_snapshot(table) or (not is_line and snapshot_date(table)):
        return Past(is_snapshot=True)
    keyed = [c.name for c in dates if set(table.key) == {*keys, c.name}]
    is_log = _has(name, _HISTORIES) or (_has(name, _LOGS) and _has(name, _STATES))
    if flag or keyed or is_log or (end and _has(end, _VALIDITY)):
        start = start or next(iter(keyed), table.time if is_log else None)
        return Past((start,) if start else (), flag)
    return None


def as_of_ruling(versions: str) -> str:
    """Returns what a table's `settled` calls the choice of a version of the other table."""
    return f"as_of:{versions}"


def takes_current(versions: str, tables: Iterable[Table | None]) -> bool:
    """Whether a steward ruled for the current version. The first table with a ruling decides."""
    rulings = (table.settled.get(as_of_ruling(versions)) for table in tables if table)
    return next((ruling for ruling in rulings if ruling is not None), True) is False


def implied_joins(
    declared: Iterable[Join], table_named: Callable[[str], Table | None]
) -> dict[str, tuple[Join, ...]]:
    """Returns, by table, the as-of joins from things to their own versions that nobody wrote.

    If orders have one to their customer's versions, the customers have it too.
    """
    found: dict[str, dict[str, Join]] = defaultdict(dict)
    for join in declared:
        for name, columns in ((join.one, join.one_columns), (join.many, join.many_columns)):
            table = table_named(name)
            for up in plain_joins(table.joins if table else ()):
                if up.many_columns == columns and up.one != join.one and not up.backwards:
                    update = {
                        "one": join.one,
                        "one_columns": join.one_columns,
                        "valid": join.valid,
                        "curated": join.curated,
                    }
                    found[up.one].setdefault(join.one, up.reversed().model_copy(update=update))
    return {
        name: tuple(join for join in joins.values() if all(j.one != join.one for j in thing.joins))
        for name, joins in found.items()
        if (thing := table_named(name))
    }


def _is_flag(column: Column) -> bool:
    words = identifier_key(column.name).split()
    return _has(column.name, _CURRENT) and _FLAG_WORDS.issuperset(words)


def _has(name: str, words: frozenset[str]) -> bool:
    spoken = f" {identifier_key(name)} "
    return any(f" {word} " in spoken for word in words)
