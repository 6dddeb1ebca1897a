"""What a reply says of joins: new ones, their roles, and the way that a bare word takes."""

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.replies import Change, NotAReply
from steward.bot.service.drafting.steps import Item, Said
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import ends_in, is_one_of
from steward.catalog.findings import Entries, join_entry
from steward.catalog.model import Join
from steward.catalog.terms import Fit
from steward.catalog.words import identifier_key, name_words, spoken


def tables_called(ground: Ground, word: str) -> list[str]:
    if table := ground.view.table(word):
        return [table.name]
    terms = ground.view.terms([identifier_key(word)])
    return sorted({term.name for term in terms if term.kind == "table" and term.fit <= Fit.WHOLE})


def join_of(ground: Ground, dotted: str) -> Join | None:
    """Returns the only join on equal keys that starts from this `table.column`."""
    owner, _, name = dotted.rpartition(".")
    table, column = ground.view.table(owner), ground.view.column(owner, name)
    joins = table.joins if table and column else ()
    found = [j for j in joins if column and j.many_columns == (column.name,) and not j.backwards]
    return found[0] if len(found) == 1 else None


def join_called(ground: Ground, text: str) -> Join | None:
    """Returns the join that a column, a role, or a role and its table's name stand for."""
    found = [
        join
        for thing in ground.things.values()
        for join, parent in thing.parents
        if join.role
        if is_one_of(text, [join.role, *(f"{join.role} {noun}" for noun in parent.nouns)])
    ]
    return join_of(ground, text) or (found[0] if len(found) == 1 else None)


def as_join(ground: Ground, change: Change) -> Change | None:
    """Reads words for a key that joins to nothing as a join, if one table fits words and data."""
    owner, _, name = str(change.subject).rpartition(".")
    table, column = ground.view.whole_table(owner), ground.view.column(owner, name)
    if not (change.kind in ("called", "also_called") and table and column):
        return None
    thing, taken = Thing(ground, table), [table.key, *(join.many_columns for join in table.joins)]
    is_key = column.role == "key" or ends_in(thing.words(column), ["id", "key", "number", "by"])
    if not is_key or (column.name,) in taken:
        return None
    words = [thing.subject(column, "code"), *change.text.split(",")]
    is_staff = any(ends_in(word, kind) for word in words for kind in ("people", "staff_roles"))
    others = [each for each in ground.things.values() if len(each.whole.key) == 1]
    named = [each for each in others if any(ends_in(word, each.nouns) for word in words)]
    named = named or [each for each in others if is_staff and each.is_one_of("people")]
    fitting = [each for each in named if _holds_all(each, thing, column.name)]
    if len(fitting) != 1 or fitting[0].name == table.name:
        return None
    return Change(change.subject, "joins", f"{fitting[0].name} as {change.text}")


def _holds_all(one: Thing, many: Thing, name: str) -> bool:
    """Whether the key of `one` has each value of that column."""
    own, key = sql.exact(sql.column(name, "a")), sql.exact(sql.column(one.whole.key[0], "b"))
    query = exp.select(exp.Count(this=own), exp.Count(this=key)).from_(sql.source(many.whole, "a"))
    query = query.join(sql.source(one.whole, "b"), on=own.eq(key), join_type="left")
    return any(0 < values == held for values, held in many.ground.rows(sql.exact(query)))


def new_join(ground: Ground, dotted: str, target: str, roles: list[str]) -> Said:
    """Returns a join that ingest missed. It leads to a table's key, so it repeats no row."""
    owner, _, name = dotted.rpartition(".")
    many, column = ground.view.table(owner), ground.view.column(owner, name)
    ends = tables_called(ground, target) or tables_called(ground, target.rpartition(".")[0])
    one = ground.view.table(ends[0]) if len(ends) == 1 else None
    if not (many and column):
        raise NotAReply(f"There is no column {dotted}.")
    if not (one and len(one.key) == 1):
        raise NotAReply(f"“{target}” is not a table with a key of one column.")
    known = join_of(ground, dotted)
    if known and known.one == one.name:
        return named_way(ground, known, roles) if roles else Said({}, _shown(known, "It did."))
    others = [join for join in many.joins if join.one == one.name and not join.backwards]
    role = _role(roles[0]) if roles else None
    if others and not role:
        raise NotAReply(f"{many.name} has another join to {one.name}. Name this one: … as ROLE")
    ends_ = {"many_columns": (column.name,), "one_columns": one.key}
    join = Join.model_validate({"many": many.name, "one": one.name, "role": role, **ends_})
    text = f"Questions say “by {spoken(role)}”." if role else ""
    if len(others) == 1:  # so that every figure and filter goes the way that it went
        others = [others[0].model_copy(update={"default": True})]
        text += f" Where no way is named, {one.name} is reached by {others[0].many_columns[0]}."
    entries = {"joins": [join_entry(each, each.role) for each in (*others, join)]}
    return Said(entries | _by_label(ground, join, roles[1:]), _shown(join, text))


def named_way(ground: Ground, join: Join, words: list[str]) -> Said:
    """Gives the join's far end these words, so that they stand for a name and not for a key."""
    usual = [word for word in words if join.one in tables_called(ground, word)]
    new = [word for word in words if word not in usual and not is_one_of(word, [join.role or ""])]
    if new and not join.role:
        join = join.model_copy(update={"role": _role(new.pop(0))})
    join = join.model_copy(update={"default": join.default or bool(usual)})
    # A person's joins replace all that ingest found between the two tables.
    others = [
        each.model_copy(update={"default": each.default and not usual})
        for each in ground.view.all_joins(join.many)
        if each.one == join.one and each.many_columns != join.many_columns and not each.backwards
    ]
    entries = {"joins": [join_entry(each, each.role) for each in (*others, join)]}
    text = f"It goes by: {', '.join(words)}."
    text += f" It is the way to {join.one} where none is named." if usual else ""
    return Said(entries | _by_label(ground, join, new), _shown(join, text), join if usual else None)


def _by_label(ground: Ground, join: Join, words: list[str]) -> Entries:
    """Returns the words as those of a dimension, since a join has only one role."""
    table = ground.view.whole_table(join.one)
    if not (words and table):
        return {}
    if not (join.role and table.label and Thing(ground, table).sees(table.label)):
        return {"tables": {join.many: {"columns": {join.many_columns[-1]: {"synonyms": words}}}}}
    for dimension in ground.view.dimensions():
        if dimension.column == (join.one, table.label) and str(join) in dimension.sql:
            return {"dimensions": {dimension.name: {"synonyms": words}}}
    entry: Entries = {"sql": sql.along(join.many, join.role, table.label).sql(ground.view.dialect)}
    return {"dimensions": {_role(words[0]): entry | ({"synonyms": words[1:]} if words[1:] else {})}}


def _role(word: str) -> str:
    return "_".join(name_words(word))


def _shown(join: Join, text: str) -> Item:
    title = f"{join.many}.{join.many_columns[-1]} joins to {join.one}"
    return Item(join.many, "", title, note=text.strip())
