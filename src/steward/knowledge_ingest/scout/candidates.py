"""Which key a column may refer to. Names propose; `joins` then checks the data."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, Words, ends_with, singular
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.roles import names_a_quantity

# Parts that people play, and the tables that list those people.
_STAFF = frozenset({"employee", "staff", "user", "person", "agent"})
_CLIENTS = frozenset({"customer", "client", "user", "member", "person"})
_PLAYERS = {
    **dict.fromkeys("rep representative manager supervisor boss salesperson".split(), _STAFF),
    **dict.fromkeys("agent assignee approver reports assigned".split(), _STAFF),
    **dict.fromkeys("buyer purchaser payer referrer user".split(), _CLIENTS),
    **dict.fromkeys("owner author creator sender recipient by".split(), _STAFF | _CLIENTS),
}
_VAGUE = ID_WORDS | CODE_WORDS | {"name", "title", "type", "status", "rank", "index", "value"}
MAX_BY_SHAPE = 8
MAX_BY_WORD = 100  # with more, as in a warehouse of many schemas, only the closest are tried


class Clue(IntEnum):
    """Strongest first."""

    TABLE_AND_KEY = 1  # `thing_id` for `things.id`
    SAME_NAME = 2
    ROLE_AND_TABLE = 3  # `spare_thing_id`
    TABLE = 4  # `thing`
    ROLE = 5  # `manager_id`, `parent_id`
    SHAPE = 6  # text that looks like the key's


class Target(NamedTuple):
    table: TableProfile
    column: ColumnProfile


class Targets:
    """The unique columns of a schema, indexed so that a column meets only likely ones."""

    def __init__(self, tables: Iterable[TableProfile], keys: Mapping[str, tuple[str, ...]]) -> None:
        self._keys = keys
        self._by_word: dict[tuple[str, ...], list[Target]] = defaultdict(list)
        self._by_shape: dict[str, list[Target]] = defaultdict(list)
        self._entities: set[str] = set()
        for table in tables:
            self._entities.add("".join(table.entity))
            for column in table.columns.values():
                is_key = keys[table.name] == (column.name,)
                if is_key or (table.owns(column) and table.is_unique(column)):
                    self._add(Target(table, column))

    def _add(self, target: Target) -> None:
        entity, schema = target.table.entity, target.table.table.path[:-1]
        for word in {entity[-1], "".join(entity), *(set(target.column.words) - ID_WORDS)}:
            self._by_word[word,].append(target)
            self._by_word[word, *schema].append(target)
        self._by_word["".join(entity), *schema, ""].append(target)
        if target.table.owns(target.column) and (shape := target.column.shape):
            self._by_shape[shape].append(target)

    def candidates(self, table: TableProfile, column: ColumnProfile) -> dict[Clue, list[Target]]:
        if column.kind in ("boolean", "timestamp", "instant") or not column.counts.filled:
            return {}
        subject = _subject(column)
        lookups = {*column.words, *subject, "".join(subject), table.entity[-1]}
        lookups.update(*(_PLAYERS.get(word, ()) for word in subject))
        near = {(t.table.name, t.column.name): t for w in lookups for t in self._near(w, table)}
        found = defaultdict(list)
        for _, target in sorted(near.items()):
            if comparable(column, target.column) and (clue := self._clue(table, column, target)):
                found[clue].append(target)
        if not found and not table.owns(column) and self._keys[table.name] != (column.name,):
            alike = self._by_shape.get(column.shape, [])
            found[Clue.SHAPE] = alike if len(alike) <= MAX_BY_SHAPE else []
        return found

    def _near(self, word: str, table: TableProfile) -> list[Target]:
        """In the warehouse, else in the table's schema, else those there that are so named."""
        schema = table.table.path[:-1]
        rings = (self._by_word.get((word, *ring), []) for ring in ((), schema, (*schema, "")))
        return next((targets for targets in rings if len(targets) <= MAX_BY_WORD), [])

    def _clue(self, table: TableProfile, column: ColumnProfile, target: Target) -> Clue | None:
        if target.column is column:
            return None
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
        ends_in_key = len(target.column.words) > 1 and ends_with(column.words, target.column.words)
        if is_own and same_sort and (ends_with(subject, entity) or ends_in_key):
            return Clue.ROLE_AND_TABLE
        if "".join(subject) in self._entities and "".join(subject) != "".join(entity):
            return None
        return self._weak_clue(table, column, target)

    def _weak_clue(self, table: TableProfile, column: ColumnProfile, target: Target) -> Clue | None:
        subject, entity = _subject(column), target.table.entity
        if self._keys[target.table.name] != (target.column.name,):
            return None
        named = subject if column.is_id or column.is_code else column.words
        if ends_with(named, entity) or ends_with(entity, named):
            return Clue.TABLE if target.table is not table else None
        if not target.table.owns(target.column):
            return None
        if subject == ("parent",):
            return Clue.ROLE if target.table is table else None
        part = named[-2] if named[-1] == "to" and len(named) > 1 else named[-1]
        return Clue.ROLE if entity[-1] in _PLAYERS.get(part, ()) else None


def comparable(column: ColumnProfile, key: ColumnProfile) -> bool:
    if column.kind == key.kind:
        return column.kind != "decimal" or column.is_id
    # Exports turn whole numbers into decimals when some are missing, or into text.
    kinds = {column.kind, key.kind}
    digits = column.is_digits and key.is_digits
    return column.is_id and (
        kinds == {"integer", "decimal"} or (kinds == {"integer", "text"} and digits)
    )


def _subject(column: ColumnProfile) -> Words:
    """What the column's name is about, without the word that marks an identifier."""
    subject = tuple(word for word in column.words if word not in ID_WORDS | CODE_WORDS)
    return singular(subject) if subject and (column.is_id or column.is_code) else subject
