"""Names that a query gives to a source and its columns."""

from dataclasses import replace

from sqlglot import exp

from steward.policy.guard.denial import unsupported
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Field, Source


def renamed(source: Source, node: exp.Expr, found: Findings) -> Source:
    """Apply `AS name (column, …)`."""
    alias = node.args.get("alias")
    if alias is None:
        return source
    if not isinstance(alias, exp.TableAlias):
        raise unsupported("This form of alias")
    if alias.this:
        source.key = found.key(alias.this)
    if names := [c.this if isinstance(c, exp.ColumnDef) else c for c in alias.columns]:
        scan = source.use_all()
        spare = [Field(None, scan)] * (len(names) - len(source.fields))
        fields = [Field(None, scan) for _ in names] if source.is_open else source.fields + spare
        given = [replace(f, key=found.key(n)) for f, n in zip(fields, names, strict=False)]
        source.fields = given + source.fields[len(names) :]
    return source
