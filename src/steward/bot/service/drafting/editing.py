"""What a reply makes of a batch of proposals: each is accepted, changed or dropped."""

import re
from collections.abc import Iterable
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.naming import named_values
from steward.bot.service.drafting.proposal import Proposal, is_taken, settled
from steward.bot.service.drafting.replies import Change, NotAReply, Reply
from steward.bot.service.drafting.steps import Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.catalog.findings import Entries
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key, name_words

_FORMATS = {"money": "currency", "a percentage": "percent"}
_VALUE = re.compile(r"(?P<column>\S+) '(?P<value>.+)'")


def decided(ground: Ground, step: Step, reply: Reply) -> tuple[Entries, list[Proposal]]:
    """Returns the entries to keep, and the proposals among them that the steward wrote."""
    given = [c for c in reply.changes if c.kind in ("called", "also_called")]
    given += (Change("", "called", keys["words"]) for keys in reply.additions)
    kept, changed, marks = [], [], []
    for number, item in enumerate(step.items, start=1):
        assert isinstance(item.subject, Proposal)
        changes = [change for change in reply.changes if change.subject == number]
        if changes and number not in reply.kept:
            raise NotAReply(f"The reply both drops {number} and changes it.")
        # A word that the steward gives to one proposal is taken from the others.
        others = [word for c in given if c.subject != number for word in words_in(c.text)]
        words = tuple(word for word in item.subject.words if not is_one_of(word, others))
        proposal = replace(item.subject, words=words)
        for change in changes:
            proposal = _changed(ground, proposal, change)
        if number in reply.kept and item.subject.words and not proposal.words:
            raise NotAReply(f"{number} would have no name left. Drop it, or give it one.")
        if number in reply.kept:
            kept.append(proposal)
        is_kept = number in reply.kept and bool(proposal.words or proposal.entry)
        if not is_kept or proposal != item.subject:
            marks.append(settled(item.table, item.id, is_kept))
        changed += [proposal] if changes else []
    _check_names(ground, kept)
    return combined(*(proposal.entries() for proposal in kept), *marks), changed


def added(ground: Ground, reply: Reply) -> list[Proposal]:
    """Returns the metrics that the reply defines."""
    proposals = []
    for keys in reply.additions:
        words = tuple(words_in(keys["words"]))
        shown = {"format": _FORMATS[keys["format"].lower()]} if "format" in keys else {}
        if "table" not in keys:
            proposals.append(Proposal("", "", "metrics", words, {"formula": keys["sql"], **shown}))
            continue
        if (table := ground.view.whole_table(keys["table"])) is None:
            raise NotAReply(f"There is no table {keys['table']}.")
        thing, dialect = Thing(ground, table), ground.view.dialect
        if not thing.has_figures:
            raise NotAReply(f"It is not settled which rows of {table.name} count.")
        own = _condition(ground, keys["filter"]) if "filter" in keys else None
        entry = {"table": table.name, "sql": keys["sql"], "filter": _filter(thing, own)}
        entry["time"] = keys.get("time") or (thing.time.sql(dialect) if thing.time else "")
        entry = {key: value for key, value in entry.items() if value} | shown
        proposals.append(Proposal(table.name, "", "metrics", words, entry))
    _check_names(ground, proposals)
    return proposals


def new_join(ground: Ground, change: Change) -> Entries:
    """Returns a join that ingest missed. It leads to a table's key, so it repeats no row."""
    owner, _, name = str(change.subject).rpartition(".")
    target, _, role = change.text.partition(" as ")
    many, one = ground.view.whole_table(owner), ground.view.table(target.strip())
    if not (many and ground.view.column(owner, name) and one and len(one.key) == 1):
        raise NotAReply("Write table.column joins to TABLE, where that has a key of one column.")
    if any(join.one == one.name for join in many.joins):
        raise NotAReply(f"{many.name} has a join to {one.name}. Change it in the console.")
    join = {"many": f"{many.name}.{name}", "one": f"{one.name}.{one.key[0]}"}
    return {"joins": [join | ({"as": "_".join(name_words(role))} if role else {})]}


def other_words(ground: Ground, change: Change) -> Entries:
    """Returns the synonyms that a reply gives to something that the catalog already has."""
    name, words = str(change.subject), words_in(change.text)
    if found := _VALUE.fullmatch(name):
        return _value_names(ground, found["column"], found["value"], words)
    owner, _, last = name.rpartition(".")
    if (table := ground.view.table(owner)) and (column := table.column(last)):
        synonyms = {"tables": {table.name: {"columns": {column.name: {"synonyms": words}}}}}
        return _as_role(ground, table.name, column.name, words) or synonyms
    if table := ground.view.table(name):
        return {"tables": {table.name: {"synonyms": words}}}
    terms = [term for term in ground.view.terms([identifier_key(name)]) if term.fit <= Fit.WHOLE]
    named = {(f"{t.kind}s", t.name) for t in terms if t.kind in ("metric", "dimension")}
    named = named or {("tables", term.name) for term in terms if term.kind == "table"}
    if len(named) != 1:
        raise NotAReply(f"“{name}” is not one metric, dimension, table or table.column.")
    [(section, meant)] = named
    return {section: {meant: {"synonyms": words}}}


def _as_role(ground: Ground, table: str, column: str, words: list[str]) -> Entries:
    """Returns the one word for a foreign key as its join's role, so that it stands for a name."""
    whole = ground.view.whole_table(table)
    for join in ground.view.all_joins(table) if whole and len(words) == 1 else ():
        is_only = whole and [each.one for each in whole.joins].count(join.one) == 1
        is_plain = not (join.role or join.valid or join.curated or join.backwards)
        if join.many_columns == (column,) and is_only and is_plain:
            ends = {"many": f"{table}.{column}", "one": f"{join.one}.{join.one_columns[0]}"}
            return {"joins": [ends | {"as": "_".join(name_words(words[0]))}]}
    return {}


def _value_names(ground: Ground, dotted: str, value: str, words: list[str]) -> Entries:
    owner, _, name = dotted.rpartition(".")
    table, column = ground.view.whole_table(owner), ground.view.column(owner, name)
    if not (table and column):
        raise NotAReply(f"There is no column {dotted}.")
    held = (each for each in ground.view.dimensions() if each.column == (table.name, column.name))
    if dimension := next(held, None):
        return {"dimensions": {dimension.name: {"values": {value: words}}}}
    proposal = named_values(Thing(ground, table), column.name, {value: words})
    _check_names(ground, [proposal])
    return proposal.entries()


def words_in(text: str) -> list[str]:
    words = [word.strip(" '\"“”.") for word in re.split(r",(?: or | and )?| or ", text)]
    if not all(map(name_words, words)):
        raise NotAReply(f"“{text}” is not a name, or a list of names with commas.")
    return words


def _changed(ground: Ground, proposal: Proposal, change: Change) -> Proposal:
    kind, text = change.kind, change.text
    if kind.endswith("called"):
        new = words_in(text)
        old = [word for word in proposal.words if not is_one_of(word, new)]
        if kind == "not_called" and len(old) + len(new) != len(proposal.words):
            raise NotAReply(f"{change.subject} is not offered under “{text}”.")
        by_kind = {"called": [*new, *old], "also_called": [*old, *new], "not_called": old}
        return replace(proposal, words=tuple(by_kind[kind]))
    entry = dict(proposal.entry)
    if kind == "sql" and ("formula" in entry or "sql" in entry):
        entry["formula" if "formula" in entry else "sql"] = text
    elif "table" not in entry:
        raise NotAReply(f"{change.subject} has no rows of its own to filter or to date.")
    elif kind in ("time", "filter"):
        entry[kind] = text
    elif text.lower() in ("none", "all"):
        entry["filter"] = _filter(ground.things[proposal.table], None, with_undone=True)
    elif kind == "also_where":
        tests = (_condition(ground, each) for each in (entry.get("filter"), text) if each)
        entry["filter"] = exp.and_(*tests).sql(ground.view.dialect)
    else:
        entry["filter"] = _filter(ground.things[proposal.table], _condition(ground, text))
    if "description" in entry:
        entry["description"] = "As a steward defined it in a draft."  # the old one may be untrue
    words = tuple(dict.fromkeys((*proposal.words, *proposal.words_if_changed)))
    return replace(proposal, words=words, entry={k: v for k, v in entry.items() if v})


def _filter(thing: Thing, own: exp.Expr | None, *, with_undone: bool = False) -> str:
    """Returns the steward's condition beside the settled ones on the columns that it leaves."""
    read = {node.name.lower() for node in own.find_all(exp.Column)} if own else set()
    tests = [
        test
        for test in thing.kept(with_undone=with_undone)
        if read.isdisjoint(node.name.lower() for node in test.find_all(exp.Column))
    ]
    tests += [own] if own else []
    return exp.and_(*tests).sql(thing.ground.view.dialect) if tests else ""


def _condition(ground: Ground, text: str) -> exp.Expr:
    try:
        return sqlglot.condition(text, dialect=ground.view.dialect)
    except SqlglotError as error:
        raise NotAReply(f"“{text}” is not a condition in SQL.") from error


def _check_names(ground: Ground, proposals: Iterable[Proposal]) -> None:
    seen = set()
    for proposal in (p for p in proposals if p.section in ("metrics", "dimensions")):
        if is_taken(ground, proposal) or proposal.name in seen:
            raise NotAReply(f"The name {proposal.name} is in use. Choose another.")
        seen.add(proposal.name)
