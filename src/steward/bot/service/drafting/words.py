"""What a reply says of the things that a draft did not define: their words, and conventions."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.naming import goes_by_code, named_values
from steward.bot.service.drafting.proposal import is_taken, settled
from steward.bot.service.drafting.replies import Change, NotAReply, words_in
from steward.bot.service.drafting.steps import Item, Said
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.ways import (
    join_called,
    named_way,
    new_join,
    tables_called,
)
from steward.catalog.findings import Entries
from steward.catalog.terms import Fit
from steward.catalog.versions import as_of_ruling
from steward.catalog.words import identifier_key, spoken

_VALUE = re.compile(r"""(?P<column>\S+)(?: =)? ['"](?P<value>.+)['"]""")


def said_of_catalog(ground: Ground, change: Change) -> Said:
    """Returns what a change makes of a table, a column, a value, a join or a person's entry."""
    name, kind, text = str(change.subject), change.kind, change.text
    if kind == "joins":
        target, _, roles = text.partition(" as ")
        return new_join(ground, name, target.strip(), words_in(roles) if roles else [])
    if kind == "version":
        return _version(ground, name, is_current="current" in text.lower())
    if kind in ("currency", "stored_as"):
        return _how_stored(ground, name, kind, text)
    if kind == "means":
        if join := join_called(ground, text):
            return named_way(ground, join, words_in(name))
        return _other_words(ground, text, words_in(name))
    if kind in ("called", "also_called"):
        return _other_words(ground, name, words_in(text))
    raise NotAReply(f"“{name}” is no metric or dimension that a draft saved, so it cannot change.")


def conventions_said(ground: Ground, conventions: Entries) -> Iterator[Item]:
    now = ground.view.conventions
    if "currency" in conventions:
        yield Item("", "", f"Amounts are given in {now.currency}.")
    if now.fiscal_year_start and any(key.startswith("fiscal") for key in conventions):
        year, month = ground.queries.scope.today().year, now.fiscal_year_start
        start = date(year - (month > 1 and now.fiscal_year_named_for == "end"), month, 1)
        end = start.replace(year=start.year + 1) - timedelta(days=1)
        other = "start" if now.fiscal_year_named_for == "end" else "end"
        title = f"FY{year} runs from 1 {start:%B %Y} to {end.day} {end:%B %Y}."
        yield Item("", "", title, note=f"If not, add: fiscal year is named for its {other}")


def _how_stored(ground: Ground, dotted: str, key: str, text: str) -> Said:
    """Gives a column the form of its dates, or the column that holds its currency."""
    owner, _, name = dotted.rpartition(".")
    table, column = ground.view.table(owner), ground.view.column(owner, name)
    if not (table and column):
        raise NotAReply(f"There is no column {dotted}.")
    if key == "stored_as":
        entry = {key: text.lower().replace(" ", "_"), "role": "time"}
        title = f"{dotted} holds dates as {text}."
    else:
        entry = {key: text.removeprefix(f"{owner}.")}
        title = f"{dotted} is in the currency that {text} names."
    return Said({"tables": {table.name: {"columns": {column.name: entry}}}}, Item("", "", title))


def _other_words(ground: Ground, name: str, words: list[str]) -> Said:
    is_table = bool(tables_called(ground, name))
    if not is_table and (join := join_called(ground, name)):
        return named_way(ground, join, words)
    return Said(_synonyms(ground, name, words), Item("", "", name, words=tuple(words)))


def _synonyms(ground: Ground, name: str, words: list[str]) -> Entries:
    if found := _VALUE.fullmatch(name):
        return _value_names(ground, found["column"], found["value"], words)
    owner, _, last = name.rpartition(".")
    if (table := ground.view.table(owner)) and (column := table.column(last)):
        return {"tables": {table.name: {"columns": {column.name: {"synonyms": words}}}}}
    if ground.view.table(name) and (table := ground.view.whole_table(name)):
        entries = {"tables": {table.name: {"synonyms": words}}}
        if goes_by_code(ground) and not table.settled.get("called"):
            return combined(entries, settled(table.name, "called", True))
        return entries
    terms = [term for term in ground.view.terms([identifier_key(name)]) if term.fit <= Fit.WHOLE]
    named = {(f"{t.kind}s", t.name) for t in terms if t.kind in ("metric", "dimension")}
    named = named or {("tables", term.name) for term in terms if term.kind == "table"}
    if len(named) != 1:
        raise NotAReply(f"“{name}” is not one metric, dimension, table or table.column.")
    [(section, meant)] = named
    return {section: {meant: {"synonyms": words}}}


def _value_names(ground: Ground, dotted: str, value: str, words: list[str]) -> Entries:
    owner, _, name = dotted.rpartition(".")
    table, column = ground.view.whole_table(owner), ground.view.column(owner, name)
    if not (table and column):
        raise NotAReply(f"There is no column {dotted}.")
    held = (each for each in ground.view.dimensions() if each.column == (table.name, column.name))
    if dimension := next(held, None):
        return {"dimensions": {dimension.name: {"values": {value: words}}}}
    proposal = named_values(Thing(ground, table), column.name, {value: words})
    if is_taken(ground, proposal):
        raise NotAReply(f"The values need a dimension, and {spoken(proposal.name)} is in use.")
    return proposal.entries()


def _version(ground: Ground, name: str, *, is_current: bool) -> Said:
    view, tables = ground.view, tables_called(ground, name)
    reached = view.reachable(tables[0]) if len(tables) == 1 else ()
    found = {join.one for table in reached for join in view.all_joins(table) if join.valid}
    if len(found) != 1:
        raise NotAReply(f"“{name}” is not a table that joins to one table of versions.")
    [versions], which = found, "that is current" if is_current else "of its own date"
    title = f"A row of {tables[0]} takes the version of {versions} {which}."
    return Said(settled(tables[0], as_of_ruling(versions), not is_current), Item("", "", title))
