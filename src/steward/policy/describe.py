"""A person's access, told to that person: it names nothing that they may not see."""

from itertools import islice

from steward.policy.access import Access, TableAccess, Treatment
from steward.policy.conditions.bind import NO_ROWS, values_of
from steward.policy.treatments import rank

MAX_TABLES = 40
MAX_VALUES = 12


def describe_access(access: Access) -> list[str]:
    readable = filter(
        None, map(access.table, filter(access.sees_table, access.catalog.table_names()))
    )
    shown = list(islice(readable, MAX_TABLES + 1))
    lines = [f"Roles: {', '.join(access.roles) or 'none'}."]
    lines += [f"{item.table.name}: {_rows(item)}{_masks(item)}." for item in shown[:MAX_TABLES]]
    if not shown:
        lines.append("No table is open to you.")
    if len(shown) > MAX_TABLES:
        lines.append(f"These are the first {MAX_TABLES} tables. There are more.")
    lines.append(f"You may {'' if access.may_download else 'not '}download results.")
    return lines


def _rows(access: TableAccess) -> str:
    """A condition's text can name hidden tables and columns, so only the values are told."""
    conditions = [grant.condition for grant in access.grants]
    admitting = [c for c in conditions if c is not None and c.sql != NO_ROWS]
    scopes: dict[str, None] = {}
    for condition in admitting:
        for name, attribute in condition.values.items():
            values = [str(value) for value in values_of(attribute)]
            listed = values[:MAX_VALUES] + ["…"] * (len(values) > MAX_VALUES)
            scopes[f"{name}: {', '.join(listed)}"] = None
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
