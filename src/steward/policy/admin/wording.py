"""Access in words, for admins: unlike `policy.describe`, it quotes conditions."""

from steward.policy.access import RowCondition, Scalar, TableAccess
from steward.policy.conditions.bind import NO_ROWS, values_of


def condition_in_words(condition: RowCondition | None) -> str:
    if condition is None:
        return "all rows"
    text = " ".join(condition.text.split())
    values = "; ".join(
        f":{name} is {', '.join(map(_value_in_words, values_of(value))) or 'missing'}"
        for name, value in condition.values.items()
    )
    if condition.words and condition.sql == NO_ROWS:
        return f"no rows, since they {condition.words}, which admits none or has no route to it"
    if condition.words:
        return f"rows that {condition.words}" + (f" ({values})" if values else "")
    if condition.sql == NO_ROWS:
        return f"no rows, since {text} cannot be applied ({values or 'see `steward policy check`'})"
    return f"rows where {text}" + (f" ({values})" if values else "")


def _value_in_words(value: Scalar) -> str:
    """One that holds a comma is quoted, or it would read as two."""
    return f'"{value}"' if "," in str(value) else str(value)


def rows_in_words(access: TableAccess) -> str:
    conditions = [grant.condition for grant in access.grants]
    parts = dict.fromkeys(map(condition_in_words, [None] if None in conditions else conditions))
    return " or ".join(parts) + limit_in_words(access)


def limit_in_words(access: TableAccess) -> str:
    size = access.min_group_size
    return f", only through metrics and in groups of {size} or more" if size else ""
