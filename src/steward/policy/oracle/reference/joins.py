"""Which joins a grant follows to its parent table, and when a join's keys are equal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from steward.policy.oracle.reference.tables import Table, quote

_LONGEST_ROUTE = 6
_TEXT_TYPES = ("text", "varchar", "char", "bpchar", "enum")


class Join(NamedTuple):
    many: str
    many_columns: tuple[str, ...]
    one: str
    one_columns: tuple[str, ...]


def route_to_follow(
    child: str, parent: str, via: Sequence[str], versions: Sequence[Sequence[Join]]
) -> tuple[Join, ...]:
    """Returns the route named by `via`, else the first that there ever was, if it is still there.

    `versions` has the joins of each version of the catalog, oldest first.
    """
    history = [list(_routes((child,), parent, joins)) for joins in versions]
    if via:
        written = ["".join(text.lower().split()) for text in via]
        chosen = [route for route in history[-1] if list(map(_spelt, route)) == written]
    else:
        chosen = next((routes for routes in history if routes), [])
    return chosen[0] if len(chosen) == 1 and chosen[0] in history[-1] else ()


def _routes(
    passed: tuple[str, ...], parent: str, joins: Sequence[Join]
) -> Iterator[tuple[Join, ...]]:
    for join in joins:
        if join.many != passed[-1] or join.one in passed:
            continue
        if join.one.lower() == parent.lower():
            yield (join,)
        elif len(passed) < _LONGEST_ROUTE:
            yield from ((join, *rest) for rest in _routes((*passed, join.one), parent, joins))


def _spelt(join: Join) -> str:
    pairs = zip(join.many_columns, join.one_columns, strict=True)
    text = "and".join(f"{join.many}.{many}={join.one}.{one}" for many, one in pairs)
    return "".join(text.lower().split())


def equal_keys(join: Join, many: Table, one: Table, dialect: str) -> str:
    """Returns the ON condition between the two tables, under the aliases `many` and `one`."""
    tests = []
    for many_name, one_name in zip(join.many_columns, join.one_columns, strict=True):
        keys = [
            (f"many.{quote(many_name)}", _type(many, many_name)),
            (f"one.{quote(one_name)}", _type(one, one_name)),
        ]
        (other, other_type), (text, text_type) = sorted(keys, key=lambda key: _is_text(key[1]))
        if _is_text(other_type) == _is_text(text_type):
            tests.append(f"{text} = {other}")
        elif dialect == "duckdb":
            tests.append(f"TRY_CAST({text} AS {other_type}) = {other}")
        else:
            tests.append(f"{text} = CAST({other} AS TEXT)")
    return " AND ".join(tests)


def _type(table: Table, name: str) -> str:
    return next(column.type for column in table.columns if column.name == name)


def _is_text(column_type: str) -> bool:
    return column_type.lower().startswith(_TEXT_TYPES)
