"""Proposes the aggregates that past queries compute, where nothing else covers them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.proposal import Proposal, aggregate
from steward.bot.service.drafting.things import Thing
from steward.catalog.disclosure import Disclosure
from steward.knowledge_ingest.store import digest

_NOTE = re.compile(r"Past queries compute (.+)\. It is a candidate", re.DOTALL)
_WORDS = {
    exp.Sum: "total",
    exp.Avg: "average",
    exp.Median: "median",
    exp.Distinct: "distinct",
    exp.Mul: "times",
    exp.Div: "per",
    exp.Add: "plus",
    exp.Sub: "less",
}


def from_history(thing: Thing) -> Iterator[Proposal]:
    ground = thing.ground
    told = Disclosure(ground.catalog, ground.view).table(thing.name)
    own = (m.sql for m in ground.view.metrics() if m.table == thing.name and m.sql)
    defined = [_plain(ground.queries.definitions.tree(text), thing) for text in own]
    for note in told.notes if told and not thing.is_snapshot else ():
        if not (found := _NOTE.match(note.text)):
            continue
        try:
            tree = sqlglot.parse_one(found[1], dialect=ground.view.dialect)
        except SqlglotError:
            continue
        tables = {read.rpartition(".")[0] for read in note.reads}
        names = [node.name for node in tree.find_all(exp.Column)]
        # A value in a past query is not kept, so such an aggregate cannot be run again.
        if tables != {thing.name} or tree.find(exp.Placeholder) or not thing.sees(*names):
            continue
        tree = _plain(tree, thing)
        if not any(each.find(type(tree)) == tree for each in defined):
            name, id = " ".join(_said(tree, thing)), f"history:{digest(tree.sql())[:8]}"
            words = [f"{thing.noun} {name}"]
            found_in = aggregate(thing, id, words, "what past queries compute", tree)
            yield replace(found_in, note="From the query history.")


def _plain(tree: exp.Expr, thing: Thing) -> exp.Expr:
    """Returns it with the columns as the catalog spells them, and without their table."""

    def bare(node: exp.Expr) -> exp.Expr:
        column = thing.whole.column(node.name) if isinstance(node, exp.Column) else None
        return sql.column(column.name) if column else node

    return tree.transform(bare)


def _said(node: exp.Expr, thing: Thing) -> Iterator[str]:
    word = [_WORDS[type(node)]] if type(node) in _WORDS else []
    if isinstance(node, exp.Column):
        yield thing.subject(node.name) or thing.words(node.name)
    elif isinstance(node, exp.Binary):
        left, right = list(_said(node.left, thing)), list(_said(node.right, thing))
        yield from (*left, *(word if left and right else ()), *right)
    else:
        yield from word
        for child in node.iter_expressions():
            yield from _said(child, thing)
        yield from ["count"] if isinstance(node, exp.Count) else ()
