"""Who is followed: a catalog entity, what a metric counts, or a key that recurs in dated rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from weakref import WeakKeyDictionary

from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.parse.cues import Cues
from steward.agent.parse.fields import narrowed
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.validation import InvalidTask
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.known import MAX_TABLES
from steward.agent.scope.over_time import has_own_rows
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import MAX_OPTIONS, NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Metric, Table
from steward.catalog.words import has_han, identifier_key, name_key, spoken

CUES = Cues(__file__)
_ID_WORDS = re.compile(r"\s*\b(?:unique|id|uid|uuid|key)\b")


class Origin(IntEnum):
    """Where an entity was found, surest first."""

    DECLARED = 0
    METRIC = 1
    SCHEMA = 2


@dataclass(frozen=True)
class Entity:
    keys: tuple[ColumnRef, ...]  # columns that hold the same ids
    names: tuple[str, ...]
    origin: Origin
    metric: str | None = None
    funnel: tuple[str, ...] = ()
    window: str | None = None

    @property
    def id(self) -> str:
        """How a task names it, so that no other entity can be meant."""
        key = self.keys[0]
        return self.names[0] if self.origin is Origin.DECLARED else f"{key.table}.{key.column}"

    @property
    def is_person(self) -> bool:
        return any(map(_names_people, self.names))

    def is_called(self, name: str) -> bool:
        return identifier_key(name) in map(identifier_key, self.names)

    def key_from(self, scope: Scope, table: str) -> Field | None:
        """Returns the column that holds its id for that table's rows, if there is one."""
        fields = [Field(table=key.table, name=key.column) for key in self.keys]
        reached = [field for field in fields if scope.definitions.reaches(table, field)]
        return min(reached, key=lambda field: field.table != table, default=None)

    def name(self, wording: Wording) -> str:
        wording.cite(self.keys[0].table, [self.keys[0].column])
        return wording.singular(in_language(wording, self.names).removesuffix("数"))

    def plural(self, wording: Wording) -> str:
        return wording.plural(self.name(wording))


# Reading, running and describing one answer each need them, and the search is slow.
_FOUND: WeakKeyDictionary[Wording, tuple[Entity, ...]] = WeakKeyDictionary()


def all_entities(wording: Wording) -> tuple[Entity, ...]:
    """Returns one for each set of ids, known by the names of every source that points to it."""
    if wording not in _FOUND:
        _FOUND[wording] = _search(wording)
    return _FOUND[wording]


def _search(wording: Wording) -> tuple[Entity, ...]:
    meanings = Meanings(wording.scope)
    found: dict[object, Entity] = {}
    for entity in (*_declared(wording.scope), *_counted(wording), *_recurring(wording, meanings)):
        roots = [meanings.root(Field(table=table, name=column)) for table, column in entity.keys]
        root = next((root for root in roots if root in found), roots[0])
        if first := found.get(root):
            found[root] = replace(first, names=first.names + entity.names)
        else:
            keys = (*entity.keys, *(each for each in roots if isinstance(each, ColumnRef)))
            found[root] = replace(entity, keys=tuple(dict.fromkeys(keys)))
    return tuple(found.values())


def entities_called(wording: Wording, name: str, entities: Sequence[Entity]) -> list[Entity] | None:
    """Returns those that a task's `entity` may mean, or None if it names nobody."""
    if not name:
        return None
    by_id = [e for e in entities if name == e.id or name in (f"{t}.{c}" for t, c in e.keys)]
    table, _, column = name.rpartition(".")
    if not by_id and (home := wording.view.table(table)) and home.column(column):
        root = Meanings(wording.scope).root(Field(table=home.name, name=column))
        by_id = [entity for entity in entities if root in entity.keys]
    if by_id:
        return by_id
    named = [entity for entity in entities if entity.is_called(name)]
    if is_word_for_people(name):
        people = [entity for entity in entities if entity.is_person]
        surer = [entity for entity in people if entity.origin is not Origin.SCHEMA]
        # "Customers" means the people, even where a table of that name has a row for each order.
        if surer and named and all(entity.origin is Origin.SCHEMA for entity in named):
            return surer
        return named or people
    if not named:
        text = wording.say("journey_no_entity", name=name)
        if others := [entity.name(wording) for entity in entities[:MAX_OPTIONS]]:
            text += wording.say("journey_can_use", names=wording.listed(others, "or"))
        raise InvalidTask(text)
    return named


def pick_entity(wording: Wording, named: list[Entity] | None, able: Sequence[Entity]) -> Entity:
    """Returns one of `able`. Only one that is named, a person or declared is taken unasked."""
    if named is None:
        likely = best((entity.origin, entity) for entity in able if entity.is_person)
        likely = likely or [entity for entity in able if entity.origin is Origin.DECLARED]
    else:
        likely = best((entity.origin, entity) for entity in able if entity in named)
    options: dict[str, Entity] = {}
    for entity in likely or able:
        options.setdefault(entity.plural(wording), entity)
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    question = wording.say("journey_who")
    return wording.choices.pick("journey:who", question, options, confirm=not likely)


def entity_name(wording: Wording, name: str) -> str:
    """Returns what to call a task's `entity`, without asking which one is meant."""
    named = entities_called(wording, name, all_entities(wording)) if name else None
    surest = best((entity.origin, entity) for entity in named or ())
    return surest[0].name(wording) if len(surest) == 1 else name


def dated_measures(wording: Wording, entity: Entity) -> list[Measure]:
    """Returns the catalog's metrics, then the tables, where the entity can have many dated rows."""
    view, definitions = wording.view, wording.definitions
    measures = [Measure(metric=metric.name) for metric in view.metrics() if metric.table]
    tables = sorted(
        tables_of(wording.scope),
        key=lambda table: (not table.time, len(view.reachable(table.name))),
    )
    measures += [Measure(rows_of=table.name) for table in tables]

    def fits(measure: Measure) -> bool:
        metric = definitions.metric(measure)
        dated = time_table(wording, metric)
        key = entity.key_from(wording.scope, metric.table or "")
        if not (dated and key and has_own_rows(metric)):
            return False
        return (key.table, key.name) != (dated, *definitions.table(dated).key)

    return list(filter(fits, measures))


def is_word_for_people(name: str) -> bool:
    return identifier_key(name) in map(name_key, CUES["people"])


def in_language(wording: Wording, names: Sequence[str]) -> str:
    return spoken(narrowed(names, lambda name: has_han(name) == (wording.language == "zh"))[0])


def tables_of(scope: Scope) -> list[Table]:
    """Returns the tables that are searched for keys and dates."""
    return list(filter(None, map(scope.view.table, scope.view.table_names(MAX_TABLES))))


def time_table(wording: Wording, metric: Metric) -> str | None:
    """Returns the table that holds the date of the metric's rows."""
    time = own_time(Compilation(wording), metric) if metric.table else None
    return own_columns(wording.definitions.tree(time))[0].table if time else None


def _names_people(name: str) -> bool:
    return any(f" {name_key(word)} " in f" {identifier_key(name)} " for word in CUES["people"])


def _declared(scope: Scope) -> Iterator[Entity]:
    for each in scope.view.entities():
        names = (each.name, *each.synonyms)
        yield Entity(each.keys, names, Origin.DECLARED, each.metric, each.funnel, each.window)


def _counted(wording: Wording) -> Iterator[Entity]:
    definitions = wording.definitions
    for metric in wording.view.metrics():
        is_distinct = metric.table and definitions.function(metric) == "distinct"
        field = definitions.counted(metric) if is_distinct and has_own_rows(metric) else None
        if field and _can_recur(wording, metric, field):
            key = ColumnRef(field.table, field.name)
            yield Entity((key,), (metric.name, *metric.synonyms), Origin.METRIC, metric.name)


def _recurring(wording: Wording, meanings: Meanings) -> Iterator[Entity]:
    for table in tables_of(wording.scope):
        rows = wording.definitions.metric(Measure(rows_of=table.name))
        for field in _keys_in(wording.scope, table):
            root = meanings.root(field)
            if isinstance(root, ColumnRef) and _can_recur(wording, rows, field):
                yield Entity((root,), _names(wording.scope, root), Origin.SCHEMA)


def _keys_in(scope: Scope, table: Table) -> Iterator[Field]:
    """Yields the ids of other things in the table, and in those joined to it one to one."""
    twins = [
        other
        for other in (scope.definitions.table(join.one) for join in table.joins)
        if any(back.backwards and back.one == table.name for back in other.joins)
    ]
    for each in (table, *twins):
        joins = [join for join in each.joins if len(join.many_columns) == 1]
        foreign = {join.many_columns[0]: join.one for join in joins}
        for column in each.columns:
            is_address = "email" in column.pii and not _names_people(each.name)
            is_key = column.role == "key" or column.name in foreign or is_address
            is_own = column.name in each.key and (len(each.key) == 1 or column.name not in foreign)
            if is_key and not is_own and foreign.get(column.name) not in [t.name for t in twins]:
                yield Field(table=each.name, name=column.name)


def _can_recur(wording: Wording, metric: Metric, field: Field) -> bool:
    """Whether one id can have several dates. The key of the dated table cannot."""
    dated = time_table(wording, metric)
    if not dated:
        return False
    return Meanings(wording.scope).root(field) != (dated, *wording.definitions.table(dated).key)


def _names(scope: Scope, key: ColumnRef) -> tuple[str, ...]:
    table, column = scope.definitions.table(key.table), scope.definitions.column_at(key)
    if table.key == (column.name,):
        return (*table.synonyms, table.path[-1])
    name = spoken(column.name)
    return (*column.synonyms, _ID_WORDS.sub("", name).strip() or name, name)
