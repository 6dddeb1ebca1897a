"""What an admin expects of a policy: the file of `steward policy test`."""

import math
from collections.abc import Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, RootModel

from steward.catalog.snapshot import Snapshot
from steward.core.documents import Document, parse_yaml, read_text, validate
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.file import parse_policy
from steward.policy.guard.names import quote
from steward.policy.oracle.verdict import Reply
from steward.policy.request import Refused, Result
from steward.policy.store import PolicyStore


class Case(Document):
    person: str = Field(alias="as")
    sql: str
    expect: Literal["answered", "refused", "either"] = "answered"
    columns: tuple[str, ...] | None = None
    rows: tuple[tuple[Any, ...], ...] | None = None  # in any order
    never: tuple[str, ...] = ()  # table or table.column, which the query must not read


class _Cases(RootModel[tuple[Case, ...]]):
    pass


def read_cases(path: Path, catalog: Snapshot) -> tuple[Case, ...]:
    written = parse_yaml(read_text(path), str(path))
    if not (isinstance(written, list) and written):
        raise ConfigError(f"{path}: expected a list of cases, each with `as:` and `sql:`.")
    cases = validate(_Cases, written, str(path)).root
    for number, case in enumerate(cases, 1):
        for name in case.never:  # a misspelt one could never fail
            _check_name(name, catalog, f"{path}: case {number}")
    return cases


def every_table(policies: PolicyStore) -> list[Case]:
    """`SELECT *` from each table, as each person in the policy. The copy says what is right."""
    catalog = policies.catalogs.current()
    paths = [".".join(quote(p, catalog.dialect) for p in t.path[-2:]) for t in catalog.tables()]
    return [
        Case.model_validate({"as": person, "sql": f"SELECT * FROM {path}", "expect": "either"})
        for person in parse_policy(policies.text(), "the active policy").users
        for path in paths
    ]


def unmet(case: Case, reply: Reply) -> Iterator[str]:
    """Each expectation that the reply does not meet. None quotes a cell."""
    if not isinstance(reply, Result):
        is_refusal = isinstance(reply, Refused) and reply.rule != "syntax"  # a typo proves nothing
        if case.expect == "answered" or not is_refusal:
            yield f"it was not answered: {reply}"
        return
    if case.expect == "refused":
        yield "it was answered, not refused"
    if case.columns is not None and case.columns != reply.columns:
        yield f"the columns are {list(reply.columns)}"
    if case.rows is not None and not _same_rows(case.rows, reply.rows):
        counts = f"{len(reply.rows)} instead of {len(case.rows)}"
        is_same_count = len(reply.rows) == len(case.rows)
        yield f"the rows differ: {'as many, with other values' if is_same_count else counts}"
    read = {f"{table}.{c}".lower() for table, columns in reply.reads.items() for c in columns}
    read |= {table.lower() for table in reply.reads}
    yield from (f"it reads {name}" for name in case.never if name.lower() in read)


def _check_name(name: str, catalog: Snapshot, place: str) -> None:
    table_name, _, column = name.rpartition(".")
    table = catalog.table(table_name) if table_name else None
    if catalog.table(name) or (table and table.column(column)):
        return
    known = [f"{table.name}.{c.name}" for c in table.columns] if table else catalog.table_names()
    raise ConfigError(f"{place}: unknown table or column '{name}'.{did_you_mean(name, known)}")


def _same_rows(expected: Sequence[Sequence[Any]], got: Sequence[Sequence[Any]]) -> bool:
    spare = list(got)
    for row in expected:
        same = (other for other in spare if len(other) == len(row) and all(map(_same, row, other)))
        if (match := next(same, None)) is None:
            return False
        spare.remove(match)
    return not spare


def _same(written: Any, cell: Any) -> bool:
    if isinstance(written, int | float) and isinstance(cell, float | Decimal):
        return math.isclose(written, cell, rel_tol=1e-9)
    if isinstance(written, str) and isinstance(cell, date | time):
        return written in (cell.isoformat(), str(cell))
    return bool(written == cell)
