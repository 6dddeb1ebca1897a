"""What a steward is asked about a finding, and what their yes or no writes into the catalog."""

from collections.abc import Iterable, Sequence
from typing import Any

from steward.catalog.entries import Finding
from steward.catalog.model import Join, Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import spoken
from steward.core.errors import ConfigError

Entries = dict[str, Any]  # part of a catalog file
_PLAIN_MARKS = (
    "archived",
    "internal",
    "cancelled",
    "canceled",
    "reversed",
    "refunded",
    "duplicate",
)


def question_about(table: Table, finding: Finding) -> str:
    """Returns a question to which yes means that the finding is right."""
    things, values = _called(table), finding.values
    first, *others = columns = [_called(table, name) for name in finding.columns]
    match finding.kind:
        case "deleted_rows" | "void_rows":
            return f"Should figures leave out {_marked(table, finding)}?"
        case "test_rows":
            return f"Should figures leave out {_marked(table, finding)}, and all that is theirs?"
        case "versions":
            return (
                f"Does {things} keep old versions of each {first}? If so, a count or a list of "
                f"{things} takes each one's {'current' if finding.keep else 'latest'} row. No row "
                "of another table is left out."
            )
        case "span":
            return f"Does a row of {things} count as active from {first} until {others[0]}?"
        case "dated_by" if values:
            return f"Is {first} the date on which a row of {things} became {listed(values, 'or')}?"
        case "dated_by":
            return f"When a question about {things} names a period, should it go by {first}?"
        case "snapshot":
            return (
                f"Does {things} give {listed(others)} as of each {first}, so that a total takes "
                "the last date and does not add the dates up?"
            )
        case "scale":
            unit = "fractions of 1" if values[0] == "fraction" else values[0]
            return f"Does {things} hold {listed(columns)} in {unit}?"
        case "currency":
            code = finding.reads[0] if finding.reads else first
            return f"Does {things} hold {listed(others)} in the currency that {code} names?"
        case "rates":
            how = "multiplying" if values[0] == "multiply_by" else "dividing"
            return (
                f"Should amounts be given in {values[1]}, by {how} them by {others[0]} of {things}?"
            )
        case "roles":
            names = [f"{c} its {spoken(v)}" for c, v in zip(columns, values, strict=True)]
            return f"For a row of {things}, is {listed(names)}?"
        case "calendar":
            return f"Is {things} a calendar, which dates other tables' rows and has no figures?"


def entries_for(catalog: Snapshot, table: Table, finding: Finding, is_right: bool) -> Entries:
    """Returns what settles it. They hold by themselves, whatever a later ingest finds.

    A filter includes the one that the table has, so take the catalog with earlier replies in it.
    """
    keys = _if_right(table, finding) if is_right else _if_wrong(table, finding)
    entries: Entries = {"tables": {table.name: {"settled": {finding.name: is_right}, **keys}}}
    if finding.kind == "roles":
        entries["joins"] = _role_joins(table, finding, is_right)
    if finding.kind == "rates" and is_right:
        entries |= _exchange_rates(catalog, table, finding)
    return entries


def _if_right(table: Table, finding: Finding) -> Entries:
    first, *others = finding.columns
    if finding.keep and table.has_broken_default:  # adding to it would replace it
        raise ConfigError(f"The `default_filter` of {table.name} no longer fits. Mend that first.")
    if finding.keep:
        kept = filter(None, (table.default_filter, finding.keep))
        return {"default_filter": " AND ".join(f"({condition})" for condition in kept)}
    match finding.kind:
        case "versions":
            pitfall = f"It has a row for each version of a {first}. Take the latest {others[0]}."
            return {"pitfalls": [pitfall]}
        case "span":
            return _each([others[0]], pitfalls=[f"A row is active from {first} until this date."])
        case "dated_by" if finding.values:
            statuses = listed(finding.values, "or")
            return _each([first], pitfalls=[f"It dates the rows whose {others[0]} is {statuses}."])
        case "dated_by" | "calendar":
            return {"time": first}
        case "snapshot":
            return _each(others, over_time="last")
        case "scale":
            return _each(finding.columns, unit=finding.values[0])
        case "currency":
            return _each(others, currency=finding.reads[0] if finding.reads else first)
    return {}


def _if_wrong(table: Table, finding: Finding) -> Entries:
    """Returns the keys that override those which ingest wrote, or which a name would suggest."""
    others = finding.columns[1:]
    match finding.kind:
        case "dated_by" if not finding.values:
            # With one rival, that one is meant. With more, a question has to name its date.
            return {"time": others[0] if len(others) == 1 else None}
        case "snapshot":
            return _each(others, over_time="sum")
        case "scale":
            return _each(finding.columns, unit="")
        case "currency":
            entries = _each(others, currency="")
            for column in filter(None, map(table.column, others)):
                entries["columns"][column.name] |= {} if column.unit else {"unit": "number"}
            return entries
    return {}


def _role_joins(table: Table, finding: Finding, is_right: bool) -> list[Entries]:
    """Returns all joins between the two tables, since a person's replace all that were scouted."""
    names = dict(zip(finding.columns, finding.values, strict=True))
    ends = {join.one for join in table.joins if join.many_columns == finding.columns[:1]}
    ends &= {read.rpartition(".")[0] for read in finding.reads} or ends
    return [
        join_entry(join, join.role or names.get(join.many_columns[0]) if is_right else None)
        for join in table.joins
        if join.one in ends and not join.backwards
    ]


def join_entry(join: Join, role: str | None) -> Entries:
    """Returns the join as a file has it, under that role."""
    many = [f"{join.many}.{name}" for name in join.many_columns]
    one = [f"{join.one}.{name}" for name in join.one_columns]
    entry = {
        "many": many if many[1:] else many[0],
        "one": one if one[1:] else one[0],
        "as": role,
        "valid": list(join.valid or ()),
        "default": join.default,
    }
    return {key: value for key, value in entry.items() if value}


def _exchange_rates(catalog: Snapshot, table: Table, finding: Finding) -> Entries:
    (currency, rate, *others), (use, base) = finding.columns, finding.values
    if (catalog.conventions.currency or base).upper() != base:
        return {}  # they convert into another currency than the one that a person chose
    rates = {"table": table.name, "currency": next(iter(finding.reads), currency), use: rate}
    for column in filter(None, map(table.column, others)):
        rates["date" if column.role == "time" else "to"] = column.name
    return {"exchange_rates": rates} | ({} if catalog.conventions.currency else {"currency": base})


def _marked(table: Table, finding: Finding) -> str:
    things, mark = _called(table), _called(table, finding.columns[0])
    if finding.values:
        return f"the rows of {things} whose {mark} is {listed(finding.values, 'or')}"
    what = {"deleted_rows": "deleted", "test_rows": "test or internal", "void_rows": "void"}
    said = next((word for word in _PLAIN_MARKS if word in mark.lower()), what[finding.kind])
    return f"the rows of {things} that {mark} marks as {said}"


def _called(table: Table, name: str = "") -> str:
    """Returns the name of the table or of a column, after a plain one if it is abbreviated."""
    if name:
        plain = column.plain_name if (column := table.column(name)) else ""
    else:
        name, plain = table.name, next(iter(table.synonyms), "")
        is_abbreviated = any(column.plain_name for column in table.columns)
        plain = plain if is_abbreviated and plain not in spoken(name) else ""
    return f"{plain} ({name})" if plain else name


def _each(columns: Iterable[str], **keys: Any) -> Entries:
    return {"columns": {name: dict(keys) for name in columns}}


def listed(names: Sequence[str], word: str = "and") -> str:
    """Returns the names as a sentence lists them."""
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if names[1:] else names[0]
