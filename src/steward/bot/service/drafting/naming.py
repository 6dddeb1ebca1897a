"""Proposes other words for tables and columns, and the dimensions to split figures by."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import Coding, codings
from steward.bot.service.drafting.proposal import Proposal
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import (
    ends_in,
    has,
    is_one_of,
    other_names,
    plural,
    without,
)
from steward.catalog.findings import Entries
from steward.catalog.model import Table
from steward.catalog.words import identifier_key, name_words, spoken, value_key


def goes_by_code(ground: Ground) -> bool:
    """Whether most tables' names are codes, so that proposals go by what people call them."""
    return _are_codes(list(ground.things.values()))


def _are_codes(things: Sequence[Thing]) -> bool:
    return 2 * sum(_is_code(thing.whole) for thing in things) > len(things)


def _is_code(table: Table) -> bool:
    name = "".join(name_words(table.path[-1]))
    return name.isascii() and 4 * sum(letter in "aeiou" for letter in name) < len(name)


def unnamed(things: Sequence[Thing]) -> list[Proposal]:
    """Returns a blank for each table to be named, in a warehouse whose names are not words."""
    if not _are_codes(things):
        return []
    return [
        Proposal(
            thing.name, "called", "tables", (), note=", ".join(map(thing.words, thing.columns))
        )
        for thing in things
        if "called" not in thing.whole.settled
    ]


def synonyms(thing: Thing) -> Iterator[Proposal]:
    others = (noun for noun in thing.nouns if not ends_in(thing.noun, [noun]))
    yield Proposal(thing.name, "names", "tables", tuple(map(plural, others)), _label(thing))
    for column in thing.columns:
        core = thing.subject(column, "units", "measures")
        if words := [n for n in other_names(core, "columns") if not is_one_of(n, "indices")]:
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
        if finding.keep and not has(thing.words(finding.columns[0]), "status")
        for name in finding.columns
    }
    for coding in codings(thing):
        name, values = coding.column.name, _other_names(coding)
        is_name = is_one_of(thing.subject(name), "naming") or has(thing.words(name), ["currency"])
        if (name in joined and not values) or is_name or name in marks:
            continue
        core = thing.subject(name, "code") or thing.words(name)
        is_coded = any(str(code) != label for code, label in coding.labels.items())
        if is_coded:
            yield _in_words(thing, coding)
        words = [f"{noun} {core}{' code' if is_coded else ''}" for noun in thing.nouns[:3]]
        entry: Entries = {"sql": sql.column(name, thing.name).sql(dialect)}
        if way := _usual_way(thing):
            entry = {
                "sql": sql.along(way[0].name, way[1], name).sql(dialect),
                "also": [entry["sql"]],
            }
            words.append(core)
        found = entry | ({"values": values} if values else {})
        yield Proposal(thing.name, f"by:{name}", "dimensions", tuple(words), found, column=name)
    for join, parent in thing.parents:
        label, key = parent.whole.label, join.many_columns[-1]
        if not (join.role and label and parent.sees(label)):
            continue
        role = spoken(join.role)
        if role.endswith((" by", " to")):  # people ask for it by the role alone
            continue
        words = [f"{noun} {without(role, noun.split())}" for noun in thing.nouns[:3]]
        if not has(role, [parent.noun]):
            both = f"{role} {parent.noun}"
            words = (
                [both] if is_one_of(role, "directions") or role.endswith("ing") else [*words, both]
            )
        entry = {"sql": sql.along(thing.name, join.role, label).sql(dialect)}
        yield Proposal(thing.name, f"by:{key}", "dimensions", tuple(words), entry, column=key)


def named_values(thing: Thing, column: str, values: dict[str, list[str]]) -> Proposal:
    """Returns a dimension that gives other names to some of a column's values."""
    words = (f"{thing.noun} {thing.subject(column) or thing.words(column)}",)
    entry = {"sql": sql.column(column, thing.name).sql(thing.ground.view.dialect), "values": values}
    return Proposal(thing.name, f"by:{column}", "dimensions", words, entry, column=column)


def _usual_way(thing: Thing) -> tuple[Thing, str] | None:
    """Returns the role that is called just as the thing is, where it is one of several ways."""
    ways = [
        (child, join.role)
        for child in thing.ground.things.values()
        for join, parent in child.parents
        if parent is thing and join.role and is_one_of(join.role, thing.nouns)
    ]
    return ways[0] if len(ways) == 1 else None


def _in_words(thing: Thing, coding: Coding) -> Proposal:
    """Returns a coded column in words. It reads the code, as the filters on it do."""
    name, words = coding.column.name, exp.case(sql.column(coding.column.name, thing.name))
    for code, label in coding.labels.items():
        words = words.when(exp.convert(code), exp.convert(label))
    words = words.else_(exp.cast(sql.column(name, thing.name), "text"))
    core = thing.subject(name, "code")
    names = (*(f"{noun} {core}" for noun in thing.nouns[:3]), core)
    entry = {"sql": words.sql(thing.ground.view.dialect)}
    return Proposal(thing.name, f"words:{name}", "dimensions", names, entry, column=name)


def _other_names(coding: Coding) -> dict[str, list[str]]:
    """Returns the words for each value that it does not say itself, and no other value does."""
    stored = {identifier_key(str(value)) for value in coding.labels}
    found = {}
    for value, label in coding.labels.items():
        names = [label, *other_names(value_key(label), "values")]
        if new := [name for name in names if identifier_key(name) not in stored]:
            found[str(value)] = new
    return found
