"""A proposal, and the rule that each of its words means one thing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from sqlglot import exp

from steward.bot.service.drafting.things import Ground, Thing
from steward.catalog.findings import Entries
from steward.catalog.terms import Fit, Term
from steward.catalog.words import identifier_key, name_words

Section = Literal["metrics", "dimensions", "tables", "columns"]
_CLAUSES = {"table": "from", "filter": "where", "time": "dated by", "rate_date": "at the rate of"}


@dataclass(frozen=True)
class Proposal:
    table: str
    id: str  # what the table's `settled` calls it, once it is dropped or changed
    section: Section
    words: tuple[str, ...]  # a metric or dimension is named by the first
    entry: Entries = field(default_factory=dict)  # all its keys but the words
    column: str = ""  # the one that it sums, groups by or names
    parts: Entries = field(default_factory=dict)  # hidden metrics that its formula needs
    means: str = ""  # the everyday word that may stand for it
    note: str = ""
    # Words that it takes from its table if a steward changes its SQL, so that the change counts.
    words_if_changed: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        if self.section in ("metrics", "dimensions"):
            return "_".join(name_words(self.words[0]))
        return ".".join(filter(None, (self.table, self.column)))

    def entries(self) -> Entries:
        """Returns it as part of a catalog file."""
        is_named = self.section in ("metrics", "dimensions")
        synonyms = list(self.words[1:] if is_named else self.words)
        entry = self.entry | ({"synonyms": synonyms} if synonyms else {})
        if self.section == "columns":
            return {"tables": {self.table: {"columns": {self.column: entry}}}}
        return {self.section: {**self.parts, self.name: entry}}


def definition_of(entry: Entries) -> str:
    """Returns an entry's SQL in one line."""
    parts = [entry.get("formula") or entry.get("sql", "")]
    parts += (f"{word} {entry[key]}" for key, word in _CLAUSES.items() if key in entry)
    if "active" in entry:
        parts.append("while active from {} until {}".format(*entry["active"]))
    if "label" in entry:
        parts.append(f"Each row goes by its {entry['label']}.")
    if "of" in entry:
        parts.append(f"a variant of {entry['of']}")
    if entry.get("over_time") == "last":
        parts.append("on the last date")
    values = entry.get("values", {}).items()
    parts += (f"({value} is {' or '.join(names)})" for value, names in values)
    return " ".join(parts).strip()


def settled(table: str, name: str, is_right: bool) -> Entries:
    return {"tables": {table: {"settled": {name: is_right}}}}


def dropped_mark(word: str) -> str:
    """Returns what `settled` calls a name that was saved and then given up."""
    return f"named:{'_'.join(name_words(word))}"


def aggregate(
    thing: Thing,
    id: str,
    words: Iterable[str],
    description: str,
    sql: exp.Expr,
    where: Sequence[exp.Expr] | None = None,
    /,
    **keys: Any,
) -> Proposal:
    """Returns a metric over the thing's rows: by default those that count, on their own date.

    It has no description where that would only repeat its name.
    """
    dialect = thing.ground.view.dialect
    where = thing.kept() if where is None else where
    time = None if "active" in keys else keys.pop("time", thing.time)
    entry = {
        "description": description and f"{description[:1].upper()}{description[1:]}.",
        "table": thing.name,
        "sql": sql.sql(dialect),
        "filter": exp.and_(*where).sql(dialect) if where else None,
        "time": time.sql(dialect) if time else None,
    }
    entry = {key: value for key, value in (entry | keys).items() if value}
    return Proposal(thing.name, id, "metrics", tuple(words), entry)


def formula(
    thing: Thing, id: str, words: Iterable[str], description: str, tree: exp.Expr, format: str
) -> Proposal:
    text = tree.sql(thing.ground.view.dialect)
    entry = {"description": description, "formula": text, "format": format}
    return Proposal(thing.name, id, "metrics", tuple(words), entry)


def with_own_words(ground: Ground, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Returns those that are still open, each less the words that could mean something else."""
    # A column is no rival of its own total.
    summed = {(p.table, p.column, w) for p in proposals if p.section == "metrics" for w in p.words}
    spellings = [
        {
            identifier_key(word): word
            for word in reversed(each.words)
            if each.section != "columns" or (each.table, each.column, word) not in summed
        }
        for each in proposals
    ]
    claims = Counter(key for keys in spellings for key in keys)
    terms: dict[str, list[Term]] = {}
    for term in ground.catalog.terms(list(claims)):
        terms.setdefault(term.key, []).extend([term] if term.fit <= Fit.WHOLE else [])
    found = []
    for each, spelt in zip(proposals, spellings, strict=True):
        own = [key for key in spelt if key and claims[key] == 1]
        held = [term for key in own for term in terms.get(key, ())]
        marks = {each.id, *(dropped_mark(word) for word in each.words)}
        if marks & set(ground.things[each.table].whole.settled) or _is_defined(ground, each, held):
            continue
        free = {spelt[key] for key in own if not any(_rivals(each, t) for t in terms.get(key, ()))}
        words = tuple(word for word in dict.fromkeys(each.words) if word in free)
        unused = (key for key in spelt if claims[key] > 1 and not terms.get(key))
        if shared := [spelt[key] for key in unused if " " not in key]:
            note = f"Not called {' or '.join(shared)}, which could mean something else too."
            each = replace(each, note=f"{each.note} {note}".strip())
        if (words or (each.section == "tables" and each.entry)) and not is_taken(
            ground, each := replace(each, words=words)
        ):
            found.append(each)
    return found


def is_taken(ground: Ground, proposal: Proposal) -> bool:
    """Whether saving it would replace an entry, even one that has no words or is hidden."""
    find = {"metrics": ground.catalog.metric, "dimensions": ground.catalog.dimension}
    names = (proposal.name, *proposal.parts)
    return proposal.section in find and any(map(find[proposal.section], names))


def _is_defined(ground: Ground, proposal: Proposal, held: Sequence[Term]) -> bool:
    """Whether an entry about the same table or column already has one of its words."""
    if proposal.section == "dimensions":
        is_plain = proposal.id.startswith("by:") and "also" not in proposal.entry
        columns = [each.column for each in ground.catalog.dimensions()] if is_plain else []
        is_named = any(term.kind == "dimension" for term in held)
        return is_named or (proposal.table, proposal.column) in columns
    metrics = (ground.catalog.metric(term.name) for term in held if term.kind == "metric")
    tables = (None, proposal.entry.get("table"))
    return proposal.section == "metrics" and any(m and m.table in tables for m in metrics)


def _rivals(proposal: Proposal, term: Term) -> bool:
    """Whether the term keeps the proposal from taking its word."""
    if proposal.section in ("tables", "columns"):
        return True
    if term.kind == "column":
        return (term.owner, term.name) != (proposal.table, proposal.column)
    return term.kind != "table" or term.name != proposal.table
