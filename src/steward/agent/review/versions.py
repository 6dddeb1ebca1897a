"""Joins to a table of versions that do not pick the version by a date."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.review.finding import Finding
from steward.agent.review.links import Links
from steward.agent.review.statement import own
from steward.agent.wording.wording import Wording
from steward.catalog.model import Table


def check_versions(wording: Wording, links: Links) -> Iterator[Finding]:
    """It is a doubt, since a question may be about every version, or about the newest."""
    tables = {alias: table for alias, table in links.sources.items() if isinstance(table, Table)}
    read = {(links.alias_of(c), c.name.lower()) for c in own(links.select, exp.Column)}
    for alias, other in links.pairs:
        for join in wording.view.all_joins(tables[alias].name) if alias in tables else ():
            if not (join.valid and other in tables and tables[other].name == join.one):
                continue
            if not all((other, name.lower()) in read for name in join.valid):
                message = (
                    f"{join.one} has several versions for a key. Unless the question is about "
                    f"all of them or the newest, join on {join.condition}."
                )
                warning = wording.say("warning_any_version", table=wording.table(join.one))
                yield Finding("unknown_join", message, warning)
