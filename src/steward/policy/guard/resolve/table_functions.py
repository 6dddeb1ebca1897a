"""The columns that a function in FROM, or a VALUES list, has when it is given no names."""

from sqlglot import exp

from steward.policy.guard.governed import Scan
from steward.policy.guard.resolve.aliases import renamed
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Field, Source
from steward.policy.guard.syntax.functions import called, not_allowed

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


def function_source(call: exp.Expr, node: exp.Expr, scan: Scan, found: Findings) -> Source:
    """`node` is the item in FROM: the call itself, or what holds it."""
    name = "unnest" if isinstance(call, exp.Unnest) else called(call)
    is_added = isinstance(call, exp.Anonymous) and found.functions.is_added(call)
    if not (name in found.functions.tables or is_added):
        raise not_allowed(name)
    alias = node.args.get("alias") or call.args.get("alias")
    key = found.key(alias.this) if alias and alias.this else None
    names = [] if is_added else _columns(name, call, key, found.dialect)
    if node.args.get("ordinality") or call.args.get("offset"):
        names.append("ordinality")
    fields = [Field(column, scan) for column in names] or [Field(None, scan)]
    if isinstance(offset := call.args.get("offset"), exp.Identifier):
        fields[-1] = Field(found.key(offset))  # the parser takes it out of the alias's list
        fields[1:-1] = [Field("unnest", scan)] * (len(alias.columns) - 1 if alias else 0)
    is_unnamed = found.dialect in ("hive", "spark") and not (alias and alias.columns)
    source = Source(fields, name, is_unnamed or (is_added and found.dialect != "postgres"))
    found.function_sources.append(source)
    return source if call is node else renamed(source, call, found)


def _columns(name: str, call: exp.Expr, alias: str | None, dialect: str) -> list[str]:
    if listed := _COLUMNS.get(dialect, {}).get(name):
        return listed.split()
    if name == "unnest" and len(call.expressions) > 1:
        return [name] * len(call.expressions)
    return [alias if alias and dialect == "postgres" else name]


def values_columns(width: int, dialect: str) -> list[str]:
    prefix, first = _VALUES.get(dialect, ("col", 1))
    return [f"{prefix}{first + n}" for n in range(width)]
