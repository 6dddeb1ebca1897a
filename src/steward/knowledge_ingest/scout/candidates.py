"""Which key a column may refer to. Clues propose; `joins` then checks the data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from steward.knowledge_ingest.clues.abbreviations import (
    Lexicon,
    Name,
    alike,
    ends_like,
    name_of,
    prefix_of,
    thing_of,
)
from steward.knowledge_ingest.clues.descriptions import Mention, identified, referenced
from steward.knowledge_ingest.clues.ranges import fits_anything, known_matches, spans
from steward.knowledge_ingest.clues.words import listed, players
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.scout.names import (
    CODE_WORDS,
    ID_WORDS,
    Words,
    ends_with,
    singular,
    words,
)
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import names_a_quantity

_VAGUE = ID_WORDS | CODE_WORDS | {"name", "title", "type", "status", "rank", "index", "value"}
MAX_BY_SHAPE = 8
MAX_BY_WORD = 100  # with more, as in a warehouse of many schemas, only the closest are tried


class Clue(IntEnum):
    """Strongest first."""

    REFERENCED = 1  # "references things", in the column's description
    TABLE_AND_KEY = 2  # `thing_id` for `things.id`
    SAME_NAME = 3
    ROLE_AND_TABLE = 4  # `spare_thing_id`
    QUERIED = 5  # by a view, or in past queries
    DESCRIBED = 6  # "the id of the thing"
    TABLE = 7  # `thing`
    ABBREVIATED = 8  # `thg_id`
    ROLE = 9  # `manager_id`, `parent_id`
    VALUES = 10  # text that the key has too
    SHAPE = 11  # text that looks like the key's


class Target(NamedTuple):
    table: TableProfile
    column: ColumnProfile
    thing: Words = ()  # what a row of the table is
    alias: Words = ()  # what the column calls it: `cust`, for `cstCustNo`
    is_own: bool = False  # the column identifies this table's rows, and not another's

    @property
    def is_staff(self) -> bool:
        return self.thing[-1] in listed("staff")


class Targets:
    """The unique columns of a schema, indexed so that a column meets only likely ones."""

    def __init__(
        self,
        tables: Mapping[str, TableProfile],
        keys: Mapping[str, tuple[str, ...]],
        proposed: Mapping[Clue, Iterable[Reference]],
    ) -> None:
        self._tables = tables
        self._keys = keys
        self._by_word: dict[tuple[str, ...], list[Target]] = defaultdict(list)
        self._by_shape: dict[str, list[Target]] = defaultdict(list)
        self._by_name: dict[str, list[TableProfile]] = defaultdict(list)
        self._entities = {"".join(table.entity) for table in tables.values()}
        self._things = Lexicon("".join(thing_of(table)) for table in tables.values())
        for table in tables.values():
            for name in {singular(words(table.table.path[-1])), table.entity, thing_of(table)}:
                self._by_name["".join(name)].append(table)
            for target in self._targets_in(table):
                self._add(target)
        self._words = Lexicon(entry[0] for entry in self._by_word)
        self._proposed: dict[tuple[str, str], list[tuple[Clue, Target]]] = defaultdict(list)
        for clue, references in proposed.items():
            for many, (column, *others), one, (key, *_) in references:
                for target in self._targets_in(tables[one]) if one in tables and not others else ():
                    if target.column.name == key:
                        self._proposed[many, column].append((clue, target))

    def _targets_in(self, table: TableProfile) -> Iterator[Target]:
        thing, prefix = thing_of(table), prefix_of(table)
        for column in filter(table.is_unique, table.columns.values()):
            alias, mark = name_of(column)
            if len(alias) > 1 and (alias[0] == prefix or alike(alias[0], "".join(thing))):
                alias = alias[1:]
            is_named = bool(mark) and (ends_like(thing, alias) or alias == (prefix,))
            is_key = self._keys[table.name] == (column.name,)
            if table.owns(column) or is_named:
                yield Target(table, column, thing, alias, is_own=True)
            elif is_key:
                # A key that is named for no table is its own table's, as `emp_no` is in `staff`.
                is_own = bool(mark and alias) and not self._things.like("".join(alias))
                yield Target(table, column, thing, alias if is_own else (), is_own)

    def _add(self, target: Target) -> None:
        entity, schema = target.table.entity, target.table.table.path[:-1]
        names = {entity[-1], "".join(entity), target.thing[-1], *target.alias[-1:]}
        for word in names | (set(target.column.words) - ID_WORDS):
            self._by_word[word,].append(target)
            self._by_word[word, *schema].append(target)
        self._by_word["".join(entity), *schema, ""].append(target)
        if target.table.owns(target.column) and (shape := target.column.shape):
            self._by_shape[shape].append(target)

    def candidates(
        self, table: TableProfile, column: ColumnProfile, description: str
    ) -> dict[Clue, list[Target]]:
        if column.kind in ("boolean", "timestamp", "instant") or not column.counts.filled:
            return {}
        name = name_of(column)
        found = defaultdict(list)
        clues = (*self._stated(table, column, description), *self._named(table, column, name))
        for clue, target in clues:
            fits = target.column is not column and comparable(column, target.column)
            if fits and _is_beyond_chance(table, column, name, clue, target):
                found[clue].append(target)
        if not found and not table.owns(column) and self._keys[table.name] != (column.name,):
            similar = self._by_shape.get(column.shape, [])
            found[Clue.SHAPE] = similar if len(similar) <= MAX_BY_SHAPE else []
        return found

    def _stated(
        self, table: TableProfile, column: ColumnProfile, description: str
    ) -> Iterator[tuple[Clue, Target]]:
        """Yields what the description, past SQL and the values propose."""
        if names_a_quantity(column) and not column.is_id:
            return
        mentions = referenced(description) if description else []
        for target in _once(t for mention in mentions for t in self._mentioned(mention)):
            yield Clue.REFERENCED, target
        if table.owns(column) and not column.repeats:
            return
        if self._keys[table.name] != (column.name,) or not fits_anything(column):
            yield from self._proposed.get((table.name, column.name), ())
        if description and (thing := identified(description)):
            endings = (Mention((thing[start:],)) for start in range(len(thing)))
            for target in next(filter(None, map(self._mentioned, endings)), ()):
                if target.table is not table or column.repeats:
                    yield Clue.DESCRIBED, target

    def _mentioned(self, mention: Mention) -> list[Target]:
        """Returns the column that is named, or else the key of the table that is."""
        path, last = mention.path, "".join(words(mention.column)) if mention.column else ""
        readings = [(path, last), (path, "")] if last else [(path, "")]
        readings.insert(0, (path[:-1], "".join(path[-1])))
        for place, column in (reading for reading in readings if reading[0]):
            tables = self._by_name.get("".join(singular(place[-1])), [])
            if len(place) > 1:
                tables = [t for t in tables if words(t.table.path[-2]) == place[-2]] or tables
            found = [
                Target(table, each, thing_of(table))
                for table in tables[:MAX_BY_WORD]
                for each in filter(table.is_unique, table.columns.values())
                if "".join(words(each.name)) == column
                or (not column and self._keys[table.name] == (each.name,))
            ]
            names = {"".join(words(name)) for t in tables[:MAX_BY_WORD] for name in t.columns}
            if found or column in names:
                return found
        return []

    def _named(
        self, table: TableProfile, column: ColumnProfile, name: Name
    ) -> Iterator[tuple[Clue, Target]]:
        subject = _subject(column)
        lookups = {*column.words, *subject, "".join(subject), table.entity[-1]}
        lookups.update(players().get(_part(name), ()), *map(self._words.like, name.subject[-1:]))
        for target in _once(t for word in lookups for t in self._near(word, table)):
            clue = target.column is not column and self._clue(table, column, name, target)
            if clue and not _has_rival(column, target):
                yield clue, target

    def _near(self, word: str, table: TableProfile) -> list[Target]:
        """In the warehouse, else in the table's schema, else those there that are so named."""
        schema = table.table.path[:-1]
        rings = (self._by_word.get((word, *ring), []) for ring in ((), schema, (*schema, "")))
        return next((targets for targets in rings if len(targets) <= MAX_BY_WORD), [])

    def _clue(
        self, table: TableProfile, column: ColumnProfile, name: Name, target: Target
    ) -> Clue | None:
        subject, entity = _subject(column), target.table.entity
        is_own = target.table.owns(target.column)
        same_name = "".join(column.words) == "".join(target.column.words)
        # `thing_code` refers to a code, and `thing_name` to a name, never to `things.id`.
        same_ending = column.words[-1] == target.column.words[-1]
        same_sort = same_ending or (is_own and column.is_id and target.column.is_id)
        if same_ending and not (column.is_id or column.is_code or same_name):
            subject = column.words[:-1]
        if subject and same_sort and "".join(subject) == "".join(entity):
            return Clue.TABLE_AND_KEY if target.table is not table else None
        if table.owns(column) and not column.repeats:
            return None
        if same_name:
            if column.words[-1] in _VAGUE and len(column.words) == 1:
                return None
            # An id belongs to the table that it names, even when that one's own ids repeat.
            belongs_elsewhere = column.is_id and "".join(subject) in self._entities
            return None if belongs_elsewhere else Clue.SAME_NAME
        if not subject or names_a_quantity(column):
            return None
        if is_own and same_sort and ends_with(subject, entity):
            return Clue.ROLE_AND_TABLE
        if "".join(subject) in self._entities and "".join(subject) != "".join(entity):
            return None
        return self._weak_clue(table, column, name, target)

    def _weak_clue(
        self, table: TableProfile, column: ColumnProfile, name: Name, target: Target
    ) -> Clue | None:
        subject, thing = name.subject, target.thing
        is_key = self._keys[target.table.name] == (target.column.name,)
        same_mark = bool(name.mark) and name.mark == name_of(target.column).mark
        if not subject or not (is_key or same_mark):
            return None
        if target.table is table and not column.repeats and table.is_unique(column):
            return None
        if same_mark and target.alias and ends_with(subject, target.alias):
            # `fault_type_id` ends as `type_id` does, the key of `room_types`.
            is_vague = len(thing) > len(target.alias) and len(subject) > len(target.alias)
            return Clue.ABBREVIATED if is_vague else Clue.ROLE_AND_TABLE
        if is_key and (ends_with(subject, thing) or ends_with(thing, subject)):
            return Clue.TABLE if target.table is not table else None
        if not target.is_own:
            return None
        if ends_like(subject, thing) or ends_like(subject, target.alias):
            is_count = not name.mark and singular(subject) != subject
            return None if is_count else Clue.ABBREVIATED
        if subject[-1] == "parent":
            return Clue.ROLE if is_key and target.table is table else None
        return Clue.ROLE if is_key and thing[-1] in players().get(_part(name), ()) else None


def comparable(column: ColumnProfile, key: ColumnProfile) -> bool:
    if column.kind == key.kind:
        return column.kind != "decimal" or column.is_id
    # Exports turn whole numbers into decimals when some are missing, or into text.
    kinds = {column.kind, key.kind}
    digits = column.is_digits and key.is_digits
    return column.is_id and (
        kinds == {"integer", "decimal"} or (kinds == {"integer", "text"} and digits)
    )


def _has_rival(column: ColumnProfile, target: Target) -> bool:
    """Whether the column is named as another id of that table: `thing_id` beside `thing_key`."""
    ending = column.words[-1]
    return ending != target.column.words[-1] and any(
        other.words[-1] == ending
        and other is not column
        and (name := name_of(other)).mark
        and ends_like(target.thing, name.subject or target.thing)
        and comparable(column, other)
        and known_matches(column, other) != 0
        for other in target.table.columns.values()
    )


def _is_beyond_chance(
    table: TableProfile, column: ColumnProfile, name: Name, clue: Clue, target: Target
) -> bool:
    """Whether it would mean anything that the key has the column's values."""
    if clue <= Clue.SAME_NAME or not fits_anything(target.column):
        return True
    if not listed("foreign").isdisjoint(name.subject[:-1]):
        return False
    if clue == Clue.ROLE_AND_TABLE:
        return True
    kinds = {(*name.subject, word) for word in listed("kinds")}
    if any(c.words in kinds and c.counts.distinct > 1 for c in table.columns.values()):
        return clue in (Clue.TABLE, Clue.ABBREVIATED) and spans(column, target.column, if_few=False)
    # Managers and parents are often the first rows of their table.
    is_senior = clue == Clue.ROLE and (target.is_staff or target.table is table)
    if clue <= Clue.DESCRIBED or (is_senior and (name.mark or len(name.subject) > 1)):
        return True
    if is_senior and target.table is table:
        return True
    return spans(column, target.column, if_few=bool(name.mark) or clue == Clue.TABLE)


def _part(name: Name) -> str:
    """Returns the word that names a role: `owner`, or `assigned` in `assigned_to`."""
    *first, last = name.subject or ("",)
    return first[-1] if first and last == "to" else last


def _once(targets: Iterable[Target]) -> list[Target]:
    by_name = {(target.table.name, target.column.name): target for target in targets}
    return [by_name[name] for name in sorted(by_name)]


def _subject(column: ColumnProfile) -> Words:
    """What the column's name is about, without the word that marks an identifier."""
    subject = tuple(word for word in column.words if word not in ID_WORDS | CODE_WORDS)
    return singular(subject) if subject and (column.is_id or column.is_code) else subject
