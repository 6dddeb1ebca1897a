"""Finds SQL that counts rows which a finding or a default filter would leave out."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.queries.guesses.naming import condition_of, rows_left_out
from steward.agent.queries.guesses.probes import changes_rows, with_known_values
from steward.agent.queries.guesses.rules import Rule, is_readable, rules_for
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links
from steward.agent.review.metrics import tables_of_metrics
from steward.agent.review.statement import Statement
from steward.catalog.words import identifier_key

CHECK = "kept_rows"
_DECIDING = (exp.Predicate, exp.Where, exp.Group, exp.Case, exp.If, exp.Join, exp.Window)


def check_kept_rows(
    queries: Queries, statement: Statement, selects: list[Links]
) -> Iterator[Finding]:
    """A query may choose such rows: by a test or a group, or with an alias `…_any_COLUMN`."""
    tested = {
        origin.reference
        for clause in _deciding_parts(statement)
        for origin in statement.origins_behind(clause)
    }
    aliases = [
        f"{identifier_key(node.alias)} "
        for scope in statement.scopes
        for node in scope.expression.find_all(exp.Alias)
    ]
    for home in _counted_tables(queries, statement, selects):
        for rule in rules_for(queries.scope, home):
            if rule.standing == "counted":
                continue
            if not is_readable(queries.scope, rule):
                message = f"The asker cannot leave out the rows of {home} that do not count."
                yield Finding(CHECK, f"{message} Use a metric, or say that it cannot be answered.")
                continue
            is_tested = any((rule.table.name, name) in tested for name in rule.marks)
            if is_tested or not changes_rows(queries, rule):
                continue
            rule = with_known_values(queries, rule)
            if any(f" any {identifier_key(rule.marks[0])} " in alias for alias in aliases):
                rows = rows_left_out(queries.wording, rule)
                warning = queries.wording.say("warning_kept_rows", rows=rows)
                yield Finding(CHECK, "It counts rows that figures may leave out.", warning)
            else:
                yield Finding(CHECK, _repair(queries, rule))


def _deciding_parts(statement: Statement) -> Iterator[exp.Expr]:
    """Yields what chooses or splits rows. A group may be named by its place or its alias."""
    for select in (scope.expression for scope in statement.scopes):
        yield from select.find_all(*_DECIDING)
        if select.args.get("group"):
            yield from (part for part in select.expressions if not part.find(exp.AggFunc))


def _counted_tables(queries: Queries, statement: Statement, selects: list[Links]) -> list[str]:
    """Returns the tables that it reads, but for those that it only joins up to, and metrics'."""
    read = {
        table for scope in statement.scopes for table in statement.tables_under(scope.expression)
    }
    parents = {end for name in read for end in queries.view.joined_to(name) if end != name}
    defined = {table for links in selects for table in tables_of_metrics(queries, links)}
    return sorted((read - parents or read) - defined)


def _repair(queries: Queries, rule: Rule) -> str:
    rows, condition = rows_left_out(queries.wording, rule), condition_of(queries.wording, rule)
    keep = f"keep only rows of {rule.table.name} where {condition}"
    if rule.route:
        keep = f"join {rule.table.name}, and {keep}, or that have no match there"
    chosen = f"If the question asks for them, end an alias in _any_{rule.marks[0]}."
    if rule.standing == "unsure":
        return f"It counts {rows}. Unless the asker has said, ask. To drop them, {keep}. {chosen}"
    return f"It counts {rows}. To repair it, {keep}. {chosen}"
