"""Writes the statement that runs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from steward.policy.guard.denial import Denial
from steward.policy.guard.resolve.findings import Findings
from steward.policy.guard.resolve.scope import Reference
from steward.policy.guard.rewrite import barrier
from steward.policy.guard.rewrite.column_names import pin_names, unnamed_items
from steward.policy.guard.rewrite.small_groups import suppress
from steward.policy.guard.rewrite.views import GAP_PREFIX, View, path_of
from steward.policy.guard.syntax.nodes import check_nodes
from steward.policy.guard.syntax.parsing import Parsed, parse_query
from steward.policy.guard.syntax.printing import printer, respell


@dataclass(frozen=True)
class Statement:
    """The person's query, with a gap for each table."""

    pieces: Sequence[str | View]
    dialect: str

    def sql(self, key: str) -> str:
        return "".join(p if isinstance(p, str) else p.sql(key, self.dialect) for p in self.pieces)


def rewrite(parsed: Parsed, nodes: Sequence[exp.Expr], found: Findings) -> Statement:
    """Changes the parsed tree."""
    sealed = barrier.can_fail(nodes, found)
    shared_names = {key for key, n in Counter(s.key for s in found.sources).items() if n > 1}
    ambiguous = {source.reference for source in found.sources if source.key in shared_names}
    fillings = {
        f"{GAP_PREFIX}{number}": _filling(reference, sealed, reference in ambiguous, found)
        for number, reference in enumerate(found.references, 1)
    }
    unnamed = {id(n): unnamed_items(parsed, n, found) for n in nodes if isinstance(n, exp.Select)}
    for gap, reference in zip(fillings, found.references, strict=True):
        _open_gap(reference, gap)
    for mention, name in found.cte_mentions:
        _rename(mention, name)
    for cte, name in found.ctes:
        cte.args["alias"].set("this", exp.to_identifier(name))
    print_sql = printer(found.dialect)
    for node in reversed(nodes):  # children first
        if items := unnamed.get(id(node)):
            pin_names(node, items, found.dialect)
        respell(node, print_sql, found.functions)
    text = print_sql(parsed.tree)
    return Statement(_fill(text, fillings, found), found.dialect)


def _filling(reference: Reference, sealed: bool, is_ambiguous: bool, found: Findings) -> str | View:
    copy = reference.copy
    is_restricted = (
        copy.conditions
        or copy.min_group_size
        or copy.hides_columns
        or not all(cell.is_plain for cell in copy.cells.values())
    )
    # The table itself will do when no name could reach a column that is not in the catalog.
    # Postgres then still knows its primary key, which GROUP BY may rely on.
    is_closed = not (is_ambiguous or reference.whole or reference.by_name)
    if not is_restricted and is_closed and found.unqualified.issubset(copy.keys.values()):
        return path_of(copy, found.dialect)
    sealed = sealed and bool(copy.conditions)
    hints = barrier.hints(reference, found) if sealed else ()
    return View(copy, frozenset(reference.read), sealed, hints, bool(copy.min_group_size))


def _open_gap(reference: Reference, gap: str) -> None:
    if reference.shadowed:
        reference.node.set("alias", exp.TableAlias(this=exp.to_identifier(gap)))
    alias = _rename(reference.node, gap)
    for column in reference.qualified:  # a subquery has no schema to be named by
        length = column.meta["qualifier_length"]
        if length > 1 or reference.shadowed:
            parts = [None, None, None, alias.copy(), *column.parts[length:]]
            for name, part in zip(
                ("this", "table", "db", "catalog"), reversed(parts), strict=False
            ):
                column.set(name, part)
    if size := reference.copy.min_group_size:
        suppress(reference, alias, size)


def _rename(table: exp.Table, name: str) -> exp.Expr:
    """Give it another name, and return the alias by which the query still knows it."""
    if not table.args.get("alias"):
        table.set("alias", exp.TableAlias())
    alias = table.args["alias"]
    if not alias.this:
        alias.set("this", table.this.copy())
    table.set("this", exp.to_identifier(name))
    table.set("db", None)
    table.set("catalog", None)
    identifier: exp.Expr = alias.this
    return identifier


def _fill(text: str, fillings: dict[str, str | View], found: Findings) -> list[str | View]:
    """Parses the generated text again, so that what is checked last is what will run."""
    nodes = check_nodes(parse_query(text, found.dialect).tree, found.functions)
    ctes = {name for _, name in found.ctes}
    gaps = []
    for node in nodes:
        if isinstance(node, exp.Table) and not isinstance(node.this, exp.Anonymous | exp.Values):
            if node.db or not (node.name in fillings or node.name in ctes):
                raise _unchecked()
            if node.name in fillings:
                gaps.append((node.this.meta["start"], node.name))
    if {name for _, name in gaps} != set(fillings):
        raise _unchecked()
    pieces: list[str | View] = []
    done = 0
    for start, name in sorted(gaps):
        if not text.startswith(name, start):
            raise _unchecked()
        pieces += [text[done:start], fillings[name]]
        done = start + len(name)
    return [*pieces, text[done:]]


def _unchecked() -> Denial:
    return Denial("unsupported", "I cannot tell which tables this reads. Write it more plainly.")
