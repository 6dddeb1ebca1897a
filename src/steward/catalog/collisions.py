"""Finds a new word that a metric or a dimension already goes by."""

from collections import defaultdict
from collections.abc import Iterator

from steward.catalog.model import Dimension, Metric
from steward.catalog.snapshot import Snapshot
from steward.catalog.terms import Fit, Term, whole_keys
from steward.catalog.unsaved import Unsaved
from steward.catalog.view import CatalogView
from steward.catalog.visibility import Visibility
from steward.catalog.words import identifier_key


def collisions(after: Unsaved, sees: Visibility | None = None) -> Iterator[str]:
    """Yields a sentence for each. Letter case, plurals, spaces and underscores make no difference.

    With `sees`, what is hidden is not compared, since the refusal would give its name away.
    Such an author may only try a new word out.
    """
    known = CatalogView(after, sees) if sees else after
    entries: list[Metric | Dimension] = [m for m in known.metrics() if not m.hidden]
    entries += known.dimensions()
    meanings: dict[str, list[Metric | Dimension]] = defaultdict(list)
    for entry in entries:
        for key in {key.replace(" ", "") for key in whole_keys(entry)}:
            meanings[key].append(entry)
    new = {term for term in after.new_terms if _is_given_by_people(term, after)}
    for term in sorted(new.intersection(known.terms({term.key for term in new}))):
        for entry in meanings[term.key.replace(" ", "")]:
            if not _is_same_thing(term, entry):
                yield (
                    f"'{term.key}' already means the {type(entry).__name__.lower()} {entry.name}, "
                    f"so it cannot also mean {_described(term)}. Choose another word."
                )


def _is_given_by_people(term: Term, catalog: Snapshot) -> bool:
    if term.kind == "table" and (table := catalog.table(term.name)):
        return term.fit == Fit.WHOLE and term.key in map(identifier_key, table.synonyms)
    return term.fit == Fit.CURATED


def _is_same_thing(term: Term, entry: Metric | Dimension) -> bool:
    """A table may go by the name of its metric or dimension, and a column by its dimension's."""
    if term.kind == "table":
        homes = [entry.table] if isinstance(entry, Metric) else [r.table for r in entry.reads]
        return term.name in homes
    if term.kind == "column":
        return isinstance(entry, Dimension) and entry.column == (term.owner, term.name)
    return (term.kind, term.name) == (type(entry).__name__.lower(), entry.name)


def _described(term: Term) -> str:
    if term.kind == "value":
        return f"a value of {term.owner}"
    return f"the {term.kind} {term.owner}{'.' if term.owner else ''}{term.name}"
