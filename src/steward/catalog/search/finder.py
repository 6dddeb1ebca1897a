"""Finds the tables that a question needs, among those that one subject sees."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from steward.catalog.disclosure import Disclosure
from steward.catalog.model import ColumnRef, Table
from steward.catalog.search.engine import Search, Searching
from steward.catalog.search.items import Hit, Item
from steward.catalog.search.table_items import TableSource, name_in, table_item
from steward.catalog.search.text import keywords
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import value_key

if TYPE_CHECKING:
    from steward.catalog.view import CatalogView

SEEDS = 5  # the best tables, whose neighbours are weighed too
MAX_NEIGHBOURS = 15
MAX_VALUE_WORDS = 8
MAX_VALUE_ROWS = 200
RARE_VALUE = 5  # a value in so few columns brings their tables in
VALUE_MATCH = 0.7  # beside 1 for a word of the table's name
KNOWN = 0.3  # what a table gains from a metric or a known question that leads to it
PARTNER = 0.8  # how much of what a joined table adds is counted
MAX_GROUP = 4
BESIDE = 2
REPEATED = 0.05  # what a table loses for each one like it that is ahead

Group = tuple[float, list[str]]  # a score, and tables that join


class Match(NamedTuple):
    table: Table  # with only what the subject may be told
    columns: tuple[str, ...]  # those that hold the words, best first
    coverage: float
    similarity: float | None


class TableFinder:
    def __init__(self, search: Search, catalog: Snapshot, view: "CatalogView") -> None:
        self._search, self._catalog, self._view = search, catalog, view
        self._items: dict[str, Item | None] = {}
        self.was_semantic = False  # of the last search

    def needed(
        self, question: str, limit: int, known: Collection[str] = (), *, by_meaning: bool = True
    ) -> list[str]:
        """Best first, each followed by the tables to join to it. `known` are likely already."""
        searching = self._begin(question, by_meaning)
        items = {item.key: item for item in searching.candidates()}
        values = self._values(question)
        rare = (t for held in values.values() if len(held) <= RARE_VALUE for t in held)
        items |= {item.key: item for item in self._named([*known, *rare])}
        best = self._ranked(searching, items, values, known)[:SEEDS]
        seeds = [hit.item for hit in best if hit.score > 0]
        near = searching.linked_to([seed.key for seed in seeds], MAX_NEIGHBOURS)
        ends = dict.fromkeys(link for item in (*seeds, *near) for link in item.links)
        items |= {item.key: item for item in [*near, *self._named(list(ends)[:MAX_NEIGHBOURS])]}
        return _with_partners(self._ranked(searching, items, values, known))[:limit]

    def matching(self, text: str, limit: int, disclosure: Disclosure | None = None) -> list[Match]:
        """For a person to read, so each is judged again by only the prose that they may read."""
        disclosure = disclosure or Disclosure(self._catalog, self._view)
        searching = self._begin(text, by_meaning=True)
        first = searching.found(searching.candidates())[:limit]
        told = {hit.item.key: t for hit in first if (t := disclosure.table(hit.item.key))}
        return [
            Match(table, self._columns(text, table), hit.coverage, hit.similarity)
            for hit in searching.found([table_item(table) for table in told.values()])
            if (table := told[hit.item.key])
        ]

    def foremost(self, limit: int) -> list[str]:
        return [item.key for item in self._begin("", by_meaning=False).foremost(limit)]

    def spelt_like(self, text: str) -> list[str]:
        """Tables that may hold these words, or words one slip away."""
        return [item.key for item in self._begin(text, by_meaning=False).candidates()]

    def _begin(self, text: str, by_meaning: bool) -> Searching:
        source = TableSource(self._search.state, self._catalog)
        scope = self._view.visibility.scope
        searching = self._search.begin(source, text, scope, self._read, by_meaning=by_meaning)
        self.was_semantic = searching.is_semantic
        return searching

    def _read(self, keys: Sequence[str]) -> list[Item]:
        return self._named(map(name_in, keys))

    def _named(self, names: Iterable[str]) -> list[Item]:
        return [item for name in names if (item := self._item(name))]

    def _item(self, name: str) -> Item | None:
        """Without hidden columns and joins, so that they cannot make it a match."""
        if name not in self._items:
            seen = self._view.table(name)
            table = self._catalog.table(name) if seen else None
            if (
                seen
                and table
                and (len(seen.columns), seen.joins) != (len(table.columns), table.joins)
            ):
                columns = tuple(column for column in table.columns if seen.column(column.name))
                table = table.model_copy(
                    update={"columns": columns, "joins": seen.joins, "grain": ""}
                )
            self._items[name] = table_item(table) if table else None
        return self._items[name]

    def _values(self, question: str) -> dict[str, list[str]]:
        """The tables that hold each value in the question. Filtered rows give nothing away."""
        words, sees = value_key(question).split(), self._view.visibility
        spans = {
            " ".join(words[start : start + length])
            for start in range(len(words))
            for length in range(1, MAX_VALUE_WORDS + 1)
        }
        keys = [key for key in spans if _may_be_value(key, question)]
        found, _ = self._catalog.values.find_rare(keys, MAX_VALUE_ROWS)
        held: dict[str, list[ColumnRef]] = defaultdict(list)
        for key, column, _ in found:
            held[key] += [column] if column.table in sees.scope else []
        return {
            key: [c.table for c in columns if sees.sees_all_rows(c.table) and sees.sees_clear(*c)]
            for key, columns in held.items()
            if len(columns) <= RARE_VALUE
        }

    def _ranked(
        self,
        searching: Searching,
        items: Mapping[str, Item],
        values: Mapping[str, list[str]],
        known: Collection[str],
    ) -> list[Hit]:
        hits = []
        for hit in searching.rank(list(items.values())):
            matches = dict(hit.matches)
            for key in (key for key, holders in values.items() if hit.item.key in holders):
                for word in set(keywords(key)) & searching.shares.keys():
                    matches[word] = max(matches.get(word, 0), VALUE_MATCH * searching.shares[word])
            gain = sum(matches.values()) - sum(hit.matches.values())
            score = hit.score + gain + KNOWN * (hit.item.key in known)
            # It may be a candidate only for a hidden column, or for a join.
            has_reason = matches or hit.similarity is not None or hit.item.key in known
            hits.append(hit._replace(score=score if has_reason else 0, matches=matches))
        return sorted(hits, key=lambda hit: -hit.score)

    def _columns(self, text: str, table: Table) -> tuple[str, ...]:
        items = [
            Item(
                c.name,
                "",
                " ".join(filter(None, (c.name, c.plain_name, *c.synonyms))),
                c.description,
            )
            for c in table.columns
        ]
        return tuple(hit.item.key for hit in self._search.rank(text, items) if hit.coverage)


def _may_be_value(key: str, question: str) -> bool:
    is_telling = len(key) > 2 or (len(key) == 2 and key.upper() in question)
    return is_telling and not key.isdecimal() and bool(keywords(key))


def _with_partners(hits: Sequence[Hit]) -> list[str]:
    """Tables that join, and together hold more of the question, go before any one table."""
    by_name = {hit.item.key: hit for hit in hits}
    joined: dict[str, set[str]] = defaultdict(set)
    for hit in hits:
        for link in set(hit.item.links) & by_name.keys() - {hit.item.key}:
            joined[hit.item.key].add(link)
            joined[link].add(hit.item.key)
    groups = _varied([_group(hit, by_name, joined) for hit in hits if hit.score > 0], by_name)
    names = [name for _, group in groups for name in group]
    if groups:  # what a question leaves unsaid is most often next to its best tables
        best = groups[0][1]
        beside = {name for member in best for name in joined[member]} - set(best)
        names[len(best) : len(best)] = [name for name in by_name if name in beside][:BESIDE]
    return list(dict.fromkeys(names))


def _varied(groups: list[Group], by_name: Mapping[str, Hit]) -> list[Group]:
    """Best first, except that ten copies of one table do not crowd out every other reading."""
    ahead: Counter[frozenset[str]] = Counter()
    lowered = []
    for score, members in sorted(groups, key=lambda group: -group[0]):
        families = frozenset(by_name[name].item.family or name for name in members)
        lowered.append((score - REPEATED * ahead[families], members))
        ahead[families] += 1
    return sorted(lowered, key=lambda group: -group[0])


def _group(hit: Hit, by_name: Mapping[str, Hit], joined: Mapping[str, set[str]]) -> Group:
    score, members, held = hit.score, [hit.item.key], dict(hit.matches)

    def gain(path: tuple[str, ...]) -> float:
        matches = by_name[path[-1]].matches
        return sum(max(matches[w] - held.get(w, 0), 0) for w in matches) * PARTNER ** len(path)

    while len(members) < MAX_GROUP:
        path = max(_paths(members, joined), key=gain, default=None)
        if path is None or not gain(path):
            break
        score += gain(path)
        members += path
        for word, part in by_name[path[-1]].matches.items():
            held[word] = max(held.get(word, 0), part)
    return score, members


def _paths(members: list[str], joined: Mapping[str, set[str]]) -> Iterator[tuple[str, ...]]:
    """To each table one join away, or two by way of another."""
    for near in sorted({name for member in members for name in joined[member]} - set(members)):
        yield (near,)
        yield from ((near, far) for far in sorted(joined[near]) if far not in members)
