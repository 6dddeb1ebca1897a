"""Which key a column may refer to. Clues propose; `joins` then checks the data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from steward.knowledge_ingest.clues.abbreviations import (
    Lexicon,
    Name,
    ends_like,
    name_of,
    thing_of,
)
from steward.knowledge_ingest.clues.chance import comparable, has_rival, is_beyond_chance, part_of
from steward.knowledge_ingest.clues.descriptions import Mention, identified, referenced
from steward.knowledge_ingest.clues.ranges import fits_anything
from steward.knowledge_ingest.clues.targets import Clue, Target, targets_in
from steward.knowledge_ingest.clues.words import players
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
FEW_SCHEMAS = 12  # among more, some other schema has a table that a weak clue fits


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
        things = Lexicon("".join(thing_of(table)) for table in tables.values())
        for table in tables.values():
            for name in {singular(words(table.table.path[-1])), table.entity, thing_of(table)}:
                self._by_name["".join(name)].append(table)
            for target in targets_in(table, keys[table.name], things):
                self._add(target)
        self._words = Lexicon(entry[0] for entry in self._by_word)
        self._proposed: dict[tuple[str, str], list[tuple[Clue, Target]]] = defaultdict(list)
        for clue, references in proposed.items():
            for many, columns, one, key in (r for r in references if r.one in tables):
                targets = targets_in(tables[one], keys[one], things)
                found = [(clue, target) for target in targets if (target.column.name,) == key]
                self._proposed[many, columns[0]] += found
        self._has_many_schemas = len({t.table.path[:-1] for t in tables.values()}) > FEW_SCHEMAS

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
            if fits and is_beyond_chance(table, column, name, clue, target):
                found[clue].append(target)
        if not found and not table.owns(column) and self._keys[table.name] != (column.name,):
            similar = self._by_shape.get(column.shape, [])
            found[Clue.SHAPE] = similar if len(similar) <= MAX_BY_SHAPE else []
        return found

    def _stated(
        self, table: TableProfile, column: ColumnProfile, description: str
    ) -> Iterator[tuple[Clue, Target]]:
        """Yields what the description, past SQL and the values propose."""
        if _is_quantity(column):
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
        lookups = {*column.words, *subject, "".join(subject)}
        lookups.update(players().get(part_of(name), ()), *map(self._words.like, name.subject[-1:]))
        if "parent" in name.subject:
            lookups.add(table.entity[-1])
        # `pol_no` in `policies` is another number for the row itself.
        thing = thing_of(table)
        is_bridge = column.repeats and len(thing) > len(name.subject)  # `order_products.prod_id`
        is_own = bool(name.mark) and ends_like(thing, name.subject) and not is_bridge
        weakest = Clue.SAME_NAME if column.repeats else Clue.TABLE_AND_KEY
        for target in _once(t for word in lookups for t in self._near(word, table)):
            if target.column is column or not comparable(column, target.column):
                continue
            clue = self._clue(table, column, name, target)
            if clue and not (is_own and clue > weakest) and not has_rival(column, target):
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
        if not subject or _is_quantity(column):
            return None
        if is_own and same_sort and ends_with(subject, entity):
            return Clue.ROLE_AND_TABLE
        if "".join(subject) in self._entities and "".join(subject) != "".join(entity):
            return None
        if self._has_many_schemas and target.table.table.path[:-1] != table.table.path[:-1]:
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
        if target.table is table and (table.is_unique(column) or ends_like(thing, subject)):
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
        plays = players().get(part_of(name), set()) & {thing[-1], *target.alias[-1:]}
        return Clue.ROLE if is_key and plays else None


def _is_quantity(column: ColumnProfile) -> bool:
    """Whether it is named as an amount, which `tax_rate_id` and `discount_code` are not."""
    return names_a_quantity(column) and not (column.is_id or column.words[-1] in ("code", "cd"))


def _once(targets: Iterable[Target]) -> list[Target]:
    by_name = {(target.table.name, target.column.name): target for target in targets}
    return [by_name[name] for name in sorted(by_name)]


def _subject(column: ColumnProfile) -> Words:
    """What the column's name is about, without the word that marks an identifier."""
    subject = tuple(word for word in column.words if word not in ID_WORDS | CODE_WORDS)
    return singular(subject) if subject and (column.is_id or column.is_code) else subject
