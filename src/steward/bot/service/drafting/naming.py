"""Proposes other words for tables and columns, and the dimensions to split figures by."""

from collections.abc import Iterator

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import Coding, codings
from steward.bot.service.drafting.proposal import Proposal
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import (
    ends_in,
    has,
    is_one_of,
    other_names,
    plural,
    without,
)
from steward.catalog.words import identifier_key, spoken, value_key


def synonyms(thing: Thing) -> Iterator[Proposal]:
    others = (noun for noun in thing.nouns if not ends_in(thing.noun, [noun]))
    yield Proposal(thing.name, "names", "tables", tuple(map(plural, others)), _label(thing))
    for column in thing.columns:
        core = thing.subject(column, "units", "measures")
        if words := other_names(core, "columns"):
            yield Proposal(
                thing.name, f"names:{column.name}", "columns", tuple(words), column=column.name
            )


def _label(thing: Thing) -> dict[str, str]:
    """Returns the key that names each row for people, where ingest found no such column."""
    texts = [c.name for c in thing.columns if c.kind == "text" and c.role == "dimension"]
    names = [name for name in texts if is_one_of(thing.subject(name), "naming")]
    if thing.whole.label or len(names) != 1:
        return {}
    query = sql.select(thing.whole, sql.distinct(names[0]), sql.count())
    is_telling = any(2 * different > total for different, total in thing.ground.rows(query))
    return {"label": names[0]} if is_telling else {}


def dimensions(thing: Thing) -> Iterator[Proposal]:
    dialect = thing.ground.view.dialect
    joined = {name for join, _ in thing.parents for name in join.many_columns}
    marks = {
        name
        for finding in thing.whole.findings
        if finding.kind != "void_rows" and finding.keep
        for name in finding.columns
    }
    for coding in codings(thing):
        name, values = coding.column.name, _other_names(coding)
        is_name = is_one_of(thing.subject(name), "naming")
        if (name in joined and not values) or is_name or name in marks:
            continue
        core = thing.subject(name, "code") or thing.words(name)
        is_coded = name in joined
        words = [f"{noun} {core}{' code' if is_coded else ''}" for noun in thing.nouns[:3]]
        entry = {"sql": sql.column(name, thing.name).sql(dialect)}
        found = entry | ({"values": values} if values else {})
        yield Proposal(thing.name, f"by:{name}", "dimensions", tuple(words), found, column=name)
    for join, parent in thing.parents:
        label, key = parent.whole.label, join.many_columns[-1]
        if not (join.role and label and parent.sees(label)):
            continue
        role = spoken(join.role)
        path = sql.column(label, join.role)
        path.set("db", sql.column(thing.name).this)
        words = [f"{noun} {without(role, noun.split())}" for noun in thing.nouns[:3]]
        if not has(role, [parent.noun]):
            both = f"{role} {parent.noun}"
            words = (
                [both] if is_one_of(role, "directions") or role.endswith("ing") else [*words, both]
            )
        entry = {"sql": path.sql(dialect)}
        yield Proposal(thing.name, f"by:{key}", "dimensions", tuple(words), entry, column=key)


def _other_names(coding: Coding) -> dict[str, list[str]]:
    """Returns the words for each value that it does not say itself, and no other value does."""
    stored = {identifier_key(str(value)) for value in coding.labels}
    found = {}
    for value, label in coding.labels.items():
        names = [label, *other_names(value_key(label), "values")]
        if new := [name for name in names if identifier_key(name) not in stored]:
            found[str(value)] = new
    return found
