"""Sums, counts and exclusions that go wrong where a join repeats rows."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.review.demands import Demands
from steward.agent.review.finding import Finding
from steward.agent.review.links import Links
from steward.catalog.model import Table


def check_repeats(links: Links, demands: Demands) -> Iterator[Finding]:
    yield from _sums(links)
    yield from _counts(links, demands.counted)
    # Where rows are added up, leaving some of them out is just what is meant.
    if demands.tokens.words("not") and not links.own(exp.AggFunc):
        yield from _exclusions(links)


def _sums(links: Links) -> Iterator[Finding]:
    for call in links.own(exp.Sum, exp.Avg, exp.Median):
        owners = _owners(links, call)
        if owners and all(repeaters := [links.repeater({alias}) for alias in owners]):
            yield Finding(
                "fan_out",
                f"{call.sql()} counts a row of {owners[0]} once for each matching row of "
                f"{repeaters[0]}. Drop that join, use IN or EXISTS, or aggregate before joining.",
            )


def _counts(links: Links, counted: set[str]) -> Iterator[Finding]:
    """Groups may tell the repeated rows apart, so only a count of all rows is doubted."""
    calls = [call for call in links.own(exp.Count) if not call.find_ancestor(exp.Window)]
    if any(isinstance(call.this, exp.Distinct) for call in calls):
        return
    tables = {a: s for a, s in links.sources.items() if isinstance(s, Table) and s.name in counted}
    repeaters = {alias: links.repeater({alias}) for alias in tables}
    if calls and tables and all(repeaters.values()) and not links.select.args.get("group"):
        alias = min(tables)
        message = (
            f"{calls[0].sql()} counts a row of {tables[alias].name} once for each matching row of "
            f"{repeaters[alias]}. Drop that join, or count distinct keys."
        )
        yield Finding("recounted", message, "doubt")


def _exclusions(links: Links) -> Iterator[Finding]:
    """'Those with no X' is not 'those with something other than X'."""
    shown = {alias for part in links.select.expressions for alias in _owners(links, part)}
    for test in links.own(exp.NEQ, exp.In):
        is_negated = isinstance(test, exp.NEQ) or isinstance(test.parent, exp.Not)
        is_filter = isinstance(test.find_ancestor(exp.Where, exp.Select), exp.Where)
        alias = links.alias_of(test.this)
        is_of_values = not test.args.get("query") and len([*test.find_all(exp.Column)]) == 1
        if not (is_negated and is_filter and is_of_values and alias and shown):
            continue
        if links.repeater(shown) == alias:
            message = (
                f"The condition on {test.this.sql()} still keeps a row of {min(shown)} that has "
                f"any other row of {alias}. To leave those out, use NOT EXISTS."
            )
            yield Finding("exclusion", message, "doubt")


def _owners(links: Links, node: exp.Expr) -> list[str]:
    """The sources of its values, not those of its conditions."""
    tested = {id(c) for test in node.find_all(exp.Predicate) for c in test.find_all(exp.Column)}
    columns = [column for column in node.find_all(exp.Column) if id(column) not in tested]
    owners = {alias for column in columns for alias, _ in links.statement.holders(column)[:1]}
    return sorted(owners & set(links.sources))
