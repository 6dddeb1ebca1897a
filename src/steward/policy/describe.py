"""A person's access, told to that person: it names nothing that they may not see."""

from collections.abc import Iterable
from itertools import islice

from steward.policy.access import Access, RowCondition, TableAccess, Treatment
from steward.policy.conditions.bind import NO_ROWS, values_of
from steward.policy.conditions.template import BadCondition, parse_condition
from steward.policy.treatments import rank

MAX_TABLES = 40
MAX_VALUES = 12


def describe_access(access: Access) -> list[str]:
    readable = filter(
        None, map(access.table, filter(access.sees_table, access.catalog.table_names()))
    )
    shown = list(islice(readable, MAX_TABLES + 1))
    lines = [f"Roles: {', '.join(access.roles) or 'none'}."]
    for item in shown[:MAX_TABLES]:
        lines.append(f"{item.table.name}: {_rows(item, access.catalog.dialect)}{_masks(item)}.")
    if not shown:
        lines.append("No table is open to you.")
    if len(shown) > MAX_TABLES:
        lines.append(f"These are the first {MAX_TABLES} tables. There are more.")
    lines.append(f"You may {'' if access.may_download else 'not '}download results.")
    if access.agent_rows_per_day:
        lines.append(f"Your agents may get {access.agent_rows_per_day:,} rows a day.")
    return lines


def limiting_values(conditions: Iterable[RowCondition], dialect: str, most: int) -> list[str]:
    """Returns the person's values that describe the admitted rows, such as "regions: North".

    A condition's text can name hidden tables and columns, so only the values are told. There are
    none if any condition admits rows that its values do not describe.
    """
    told: dict[str, None] = {}
    for condition in (condition for condition in conditions if condition.sql != NO_ROWS):
        try:
            names = parse_condition(condition.text, dialect).limiting
        except BadCondition:  # following a very long condition made it too long to parse
            return []
        if not names:
            return []
        for name in sorted(names):
            values = [str(value) for value in values_of(condition.values[name])]
            listed = [*values[:most], "…"] if len(values) > most else values
            told[f"{name}: {', '.join(listed)}"] = None
    return list(told)


def clear_only_where(access: TableAccess, column: str) -> list[RowCondition]:
    """Returns the conditions under which a column is clear, if other visible rows mask it."""
    clear = [g.condition for g in access.grants if g.treatments.get(column) == Treatment.CLEAR]
    if None in clear:
        return []
    conditions = [condition for condition in clear if condition]
    covered = {NO_ROWS, *(condition.sql for condition in conditions)}
    has_others = any(not g.condition or g.condition.sql not in covered for g in access.grants)
    return conditions if has_others else []


def _rows(access: TableAccess, dialect: str) -> str:
    conditions = [grant.condition for grant in access.grants]
    admitting = [c for c in conditions if c is not None and c.sql != NO_ROWS]
    scopes = limiting_values(admitting, dialect, MAX_VALUES)
    if None in conditions:
        rows = "all rows"
    elif not admitting:
        rows = "no rows"
    else:
        rows = f"some rows ({'; '.join(scopes)})" if scopes else "some rows"
    if access.min_group_size is None:
        return rows
    return f"{rows}, only through metrics and in groups of {access.min_group_size} or more"


def _masks(access: TableAccess) -> str:
    masked = []
    for column in access.table.columns:
        offers = sorted(access.grants, key=lambda grant: rank(grant.treatments[column.name]))
        clearest, dimmest = (offers[n].treatments[column.name] for n in (0, -1))
        everywhere = (g.treatments[column.name] for g in offers if g.condition is None)
        dimmest = next(everywhere, dimmest)
        if clearest != Treatment.HIDDEN and dimmest != Treatment.CLEAR:
            masked.append(
                f"{column.name} ({dimmest}{'' if clearest == dimmest else ' in some rows'})"
            )
    return f"; masked: {', '.join(masked)}" if masked else ""
