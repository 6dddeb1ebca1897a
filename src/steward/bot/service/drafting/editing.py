"""What a reply makes of proposals, and of the metrics and dimensions that were saved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from steward.agent.compile.calendar.stored import decoded
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.proposal import Proposal, settled
from steward.bot.service.drafting.replies import Change, NotAReply, Reply, words_in
from steward.bot.service.drafting.saved import NAMED, Saved
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.bot.service.drafting.ways import join_called, tables_called
from steward.catalog.findings import Entries


def decided(ground: Ground, step: Step, reply: Reply, saved: Saved) -> tuple[Entries, list[Item]]:
    """Puts a batch's metrics and dimensions in `saved`. Returns the rest, and its new words."""
    given: list[tuple[int | str, str]] = []
    named = [(c.subject, c.text) for c in reply.changes if c.kind in ("called", "also_called")]
    for subject, text in (*named, *(("", keys["words"]) for keys in reply.additions)):
        with reply.noting():
            given += ((subject, word) for word in words_in(text))
    parts, shown = [], []
    for number, item in enumerate(step.items, start=1):
        assert isinstance(item.subject, Proposal)
        changes = [change for change in reply.changes if change.subject == number]
        if changes and number not in reply.kept:
            reply.mistakes.append(f"The reply both drops {number} and changes it.")
        # A word that the steward gives to one proposal is taken from the others.
        others = [word for subject, word in given if subject != number]
        words = tuple(word for word in item.subject.words if not is_one_of(word, others))
        proposal = replace(item.subject, words=words)
        for change in changes:
            with reply.noting(str(number)):
                proposal = changed(ground, proposal, change)
        is_named = proposal.section in NAMED
        # One whose every word went to another has been replaced by it.
        is_kept = number in reply.kept and bool(proposal.words or (proposal.entry and not is_named))
        if not is_kept or proposal != item.subject:
            parts.append(settled(item.table, item.id, is_kept))
        if is_kept and not is_named:
            parts.append(proposal.entries())
            shown += [Item(item.table, "", proposal.name, words=proposal.words)] * bool(changes)
        elif number in reply.kept and changes and is_named:
            with reply.noting(str(number)):
                saved.put(proposal)
        elif is_kept:
            saved.accept(proposal)
    return combined(*parts), shown


def change_saved(ground: Ground, saved: Saved, change: Change) -> bool:
    """Changes a saved metric or dimension. Returns whether the change was about one."""
    name = str(change.subject)
    if change.kind == "means":
        name, change = change.text, Change("", "also_called", name)
        is_other = any(tables_called(ground, word) for word in words_in(change.text))
        is_other = is_other and bool(join_called(ground, name))
    else:
        is_table = change.kind == "also_called" and bool(ground.view.table(name))
        is_other = is_table or "." in name or change.kind == "version"
    if change.kind == "last_day" and ground.view.table(name):
        levels = [each for each in saved.aggregates() if "active" in each.entry]
        levels = [each for each in levels if [each.table] == tables_called(ground, name)]
        for each in levels:
            saved.put(changed(ground, each, change), each)
        return bool(levels)
    if is_other or not (old := saved.find(name)):
        return False
    if change.kind == "drop":
        saved.drop(old)
    else:
        saved.put(changed(ground, old, change), old)
    return True


def edit_saved(
    ground: Ground, saved: Saved, changes: Sequence[Change], reply: Reply
) -> list[Change]:
    """Makes the additions, and the changes to what is saved. Returns the other changes."""

    def others(changes: Sequence[Change]) -> Iterator[Change]:
        for change in changes:
            with reply.noting(str(change.subject)):
                if not change_saved(ground, saved, change):
                    yield change

    # A name is given up before an addition takes it. Other changes may be about an addition.
    renames = [change for change in changes if change.kind in ("called", "not_called")]
    left = list(others(renames))
    for keys in reply.additions:
        with reply.noting(f"add {keys['words']}"):
            if named := re.fullmatch(r"(?i)dimension (.+)", keys["words"]):
                _add_dimension(ground, keys | {"words": named[1]}, saved)
            else:
                _add(ground, keys, saved)
    return list(others([c for c in changes if c in left or c not in renames]))


def apply_new_rules(before: Ground, after: Ground, saved: Saved) -> None:
    """Gives saved metrics the conditions that a later answer, or a new join, has brought."""
    for old in saved.aggregates():
        tables = before.view.whole_table(old.table), after.view.whole_table(old.table)
        if not (tables[0] and tables[1]):
            continue
        known = {rule.subject for rule in Thing(before, tables[0]).settled_rules}
        own = [_tree(after, old.entry[key]) for key in ("filter", "sql") if old.entry.get(key)]
        thing = Thing(after, tables[1])
        if new := thing.kept(but=own, beyond=known | _past_versions(thing, old.entry)):
            tests = [*own[:-1], *new]
            entry = old.entry | {"filter": exp.and_(*tests).sql(after.view.dialect)}
            saved.put(replace(old, entry=entry), old, with_averages=False)


def _add(ground: Ground, keys: dict[str, str], saved: Saved) -> None:
    """Defines a metric. It replaces a saved one of that name, and keeps that one's other words."""
    words = words_in(keys["words"])
    old = saved.find(words[0])
    old = old if old and old.section == "metrics" and is_one_of(words[0], old.words[:1]) else None
    words += (word for word in (old.words if old else ()) if not is_one_of(word, words))
    if "table" not in keys:
        if set(keys) - {"words", "sql", "format"} or _tree(ground, keys["sql"]).find(exp.AggFunc):
            raise NotAReply("Say which table it reads: … from TABLE")
        entry = {"formula": saved.with_names(keys["sql"])}
        proposal = Proposal("", "", "metrics", tuple(words), entry)
    else:
        thing = _thing(ground, keys["table"])
        time = keys.get("time") or (thing.time.sql(ground.view.dialect) if thing.time else "")
        entry = {"table": thing.name, "sql": keys["sql"], "filter": "", "time": time}
        proposal = Proposal(thing.name, "", "metrics", tuple(words), entry)
    for kind in ("format", "active", "over_time", "rate_date"):
        if kind in keys:
            proposal = changed(ground, proposal, Change("", kind, keys[kind]))
    entry = proposal.entry
    if "table" in keys:
        said = entry | {"time": keys.get("time", "")}
        entry = entry | {"filter": _filter(thing, keys.get("filter", ""), said)}
    saved.put(replace(proposal, entry={k: v for k, v in entry.items() if v}), old)


def _add_dimension(ground: Ground, keys: dict[str, str], saved: Saved) -> None:
    if set(keys) - {"words", "sql", "table"}:
        raise NotAReply("A dimension has only SQL: add dimension NAME: SQL from TABLE")
    words, tree = words_in(keys["words"]), _tree(ground, keys["sql"])
    tables = tables_called(ground, keys["table"]) if "table" in keys else []
    for node in tree.find_all(exp.Column):
        if len(tables) == 1 and not node.table:
            node.set("table", sql.column(tables[0]).this)
        tables = tables or tables_called(ground, node.db or node.table)
    if len(tables) != 1:
        raise NotAReply("Say which table it reads: … from TABLE")
    old, entry = saved.find(words[0]), {"sql": tree.sql(ground.view.dialect)}
    is_same = old and old.section == "dimensions" and is_one_of(words[0], old.words[:1])
    saved.put(Proposal(tables[0], "", "dimensions", tuple(words), entry), old if is_same else None)


def _day_after(ground: Ground, table: str, end: str) -> str:
    """Returns SQL for the first day on which a row is over, given its last day."""
    dialect, day = ground.view.dialect, _tree(ground, end)
    if isinstance(day, exp.Add | exp.DateAdd):
        raise NotAReply(f"It already lasts until {end}.")
    column = (
        ground.view.column(day.table or table, day.name) if isinstance(day, exp.Column) else None
    )
    if column and column.stored_as:
        day = decoded(day, column.stored_as, dialect, is_integer=column.kind == "integer")
    after = exp.DateAdd(this=exp.cast(day, "date"), expression=exp.convert(1), unit=exp.var("DAY"))
    return after.sql(dialect)


def changed(ground: Ground, proposal: Proposal, change: Change) -> Proposal:
    kind, text = change.kind, change.text
    proposal = replace(proposal, note="")  # it was about the proposal as it was offered
    if kind.endswith("called"):
        new = words_in(text)
        old = [word for word in proposal.words if not is_one_of(word, new)]
        also = [*proposal.words, *(word for word in new if not is_one_of(word, proposal.words))]
        by_kind = {"called": [*new, *old], "also_called": also, "not_called": old}
        return replace(proposal, words=tuple(by_kind[kind]))
    entry = {key: value for key, value in proposal.entry.items() if key != "description"}
    if kind == "sql" and ("formula" in entry or "sql" in entry):
        entry["formula" if "formula" in entry else "sql"] = text
    elif kind == "format" and proposal.section == "metrics":
        is_money = text.lower() in ("money", "currency")
        entry[kind] = "currency" if is_money else "percent" if "perc" in text.lower() else "number"
    elif "table" not in entry:
        raise NotAReply("It has no rows of its own to filter or to date.")
    elif kind in ("time", "filter", "rate_date"):
        entry[kind] = text
    elif kind == "over_time":
        entry[kind] = "last"
    elif kind == "active":
        dates = re.split(" until | to | through ", text)
        if " through " in text:
            dates[-1] = _day_after(ground, proposal.table, dates[-1])
        entry |= {kind: dates, "time": ""}
    elif kind == "last_day" and "active" in entry:
        start, end = entry["active"]
        entry["active"] = [start, _day_after(ground, proposal.table, end)]
    elif kind == "also_where":
        tests = (_tree(ground, each) for each in (entry.get("filter"), text) if each)
        entry["filter"] = exp.and_(*tests).sql(ground.view.dialect)
    elif kind == "where":
        thing = _thing(ground, proposal.table)
        entry["filter"] = _filter(thing, text, entry)
    elif kind != "table" or tables_called(ground, text) != [proposal.table]:
        raise NotAReply("That is no change to a metric. To define it anew, write: add NAME: …")
    words = tuple(dict.fromkeys((*proposal.words, *proposal.words_if_changed)))
    return replace(proposal, words=words, entry={k: v for k, v in entry.items() if v})


def _thing(ground: Ground, name: str) -> Thing:
    tables = tables_called(ground, name)
    if not (table := ground.view.whole_table(tables[0]) if len(tables) == 1 else None):
        raise NotAReply(f"There is no table {name}.")
    if not (thing := Thing(ground, table)).has_figures:
        raise NotAReply(f"It is not settled which rows of {table.name} count. Add it after that.")
    return thing


def _filter(thing: Thing, condition: str, entry: Entries) -> str:
    """Returns the steward's condition beside the settled ones that the metric has no say on."""
    ground, is_none = thing.ground, condition.lower() in ("none", "all")
    own = [_tree(ground, condition)] if condition and not is_none else []
    said = [*own, *(_tree(ground, entry[key]) for key in ("sql", "time") if entry.get(key))]
    tests = [*thing.kept(with_undone=is_none, but=said, beyond=_past_versions(thing, entry)), *own]
    return exp.and_(*tests).sql(ground.view.dialect) if tests else ""


def _past_versions(thing: Thing, entry: Entries) -> set[str]:
    """Returns the subjects of the rules that would hide its past, if it runs over versions."""
    dates = (_tree(thing.ground, text) for text in entry.get("active", ()))
    return {rule.subject for rule in thing.versions_over(dates)}


def _tree(ground: Ground, text: str) -> exp.Expr:
    try:
        return sqlglot.condition(text, dialect=ground.view.dialect)
    except SqlglotError as error:
        raise NotAReply(f"“{text}” is not valid SQL.") from error
