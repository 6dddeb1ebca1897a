"""The columns that a function in FROM, or a VALUES list, has when it is given no names."""

from sqlglot import exp

from steward.policy.guard.syntax.functions import called

_JSON_WALK = "key value type atom id parent fullkey path"
_COLUMNS = {
    "duckdb": {"json_each": _JSON_WALK, "json_tree": _JSON_WALK},
    "postgres": {
        f"{kind}_{name}{suffix}": columns
        for kind in ("json", "jsonb")
        for name, columns in (("each", "key value"), ("array_elements", "value"))
        for suffix in ("", "_text")
    },
    "snowflake": {
        "flatten": "SEQ KEY PATH INDEX VALUE THIS",
        "split_to_table": "SEQ INDEX VALUE",
        "strtok_split_to_table": "SEQ INDEX VALUE",
    },
}
_VALUES = {"duckdb": ("col", 0), "postgres": ("column", 1), "snowflake": ("COLUMN", 1)}


def function_name(call: exp.Expr) -> str:
    return "unnest" if isinstance(call, exp.Unnest) else called(call)


def function_columns(call: exp.Expr, alias: str | None, dialect: str) -> list[str]:
    name = function_name(call)
    if listed := _COLUMNS.get(dialect, {}).get(name):
        return listed.split()
    if name == "unnest" and len(call.expressions) > 1:
        return [name] * len(call.expressions)
    return [alias if alias and dialect == "postgres" else name]


def values_columns(width: int, dialect: str) -> list[str]:
    prefix, first = _VALUES.get(dialect, ("col", 1))
    return [f"{prefix}{first + n}" for n in range(width)]
