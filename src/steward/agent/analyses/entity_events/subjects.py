"""Who is followed: a catalog entity, what a metric counts, or a key that recurs in dated rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from steward.agent.analyses.entity_events.phrase import Phrase, called, pattern
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.parse.fields import narrowed
from steward.agent.parse.meanings import Meanings, best
from steward.agent.queries.queries import Queries
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.known import MAX_TABLES
from steward.agent.scope.scope import Scope
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef, Metric, Table
from steward.catalog.words import has_han, spoken


class Origin(IntEnum):
    """Surest first."""

    DECLARED = 0
    METRIC = 1
    SCHEMA = 2


@dataclass(frozen=True)
class Subject:
    keys: tuple[ColumnRef, ...]
    names: tuple[str, ...]
    origin: Origin
    metric: str | None = None
    funnel: tuple[str, ...] = ()
    window: str | None = None

    @property
    def is_person(self) -> bool:
        return any(pattern("people").search(spoken(name)) for name in self.names)

    def key_from(self, queries: Queries, table: str) -> Field | None:
        fields = [Field(table=key.table, name=key.column) for key in self.keys]
        reached = [field for field in fields if queries.definitions.reaches(table, field)]
        return min(reached, key=lambda field: field.table != table, default=None)

    def label(self, queries: Queries) -> str:
        wording = queries.wording
        wording.cite(self.keys[0].table, [self.keys[0].column])
        return wording.plural(in_language(wording, self.names).removesuffix("数"))


def in_language(wording: Wording, names: Sequence[str]) -> str:
    return spoken(narrowed(names, lambda name: has_han(name) == (wording.language == "zh"))[0])


def tables_of(scope: Scope) -> list[Table]:
    return list(filter(None, map(scope.view.table, scope.view.table_names(MAX_TABLES))))


def time_table(wording: Wording, metric: Metric) -> str | None:
    """The table that holds the date of the metric's rows."""
    time = own_time(Compilation(wording), metric) if metric.table else None
    return own_columns(wording.definitions.tree(time))[0].table if time else None


def subjects_of(wording: Wording) -> list[Subject]:
    """One for each set of ids, known by the names of every source that points to it."""
    meanings = Meanings(wording.scope)
    found: dict[object, Subject] = {}
    for subject in (*_declared(wording.scope), *_counted(wording), *_recurring(wording, meanings)):
        roots = [meanings.root(Field(table=t, name=c)) for t, c in subject.keys]
        root = next((root for root in roots if root in found), roots[0])
        first = found.get(root)
        keys = (*subject.keys, *(each for each in roots if isinstance(each, ColumnRef)))
        subject = replace(subject, keys=tuple(dict.fromkeys(keys)))
        found[root] = replace(first, names=first.names + subject.names) if first else subject
    return list(found.values())


def take_subject(
    phrase: Phrase, subjects: Sequence[Subject], anchors: Sequence[int] = ()
) -> list[Subject] | None:
    """Those that the phrase names, or None if it names nobody. `anchors` start its own words."""
    by_name = called((subject.names, subject) for subject in subjects)
    people = [subject for subject in subjects if subject.is_person]
    mentions = [(m.start, m.end, m.meanings) for m in phrase.mentions(by_name)]
    for match in pattern("people").finditer(phrase.rest):
        start, end = match.span()
        is_free = not any(left < end and start < right for left, right, _ in mentions)
        if is_free and not phrase.is_inside_name(start, end):
            mentions.append((start, end, people))
    beside = [m for m in mentions if any(_is_beside(phrase, m[1], at) for at in anchors)]
    for start, end, meant in beside or [m for m in mentions if not _is_split(phrase, m[0])]:
        phrase.blank(start, end)
        phrase.take_lead("split", start)
        # "Customers" means the people, even where a table of that name has a row for each order.
        is_general = pattern("people").fullmatch(phrase.typed[start:end])
        surer = [s for s in people if is_general and all(s.origin < m.origin for m in meant)]
        return surer if surer and all(m.origin is Origin.SCHEMA for m in meant) else meant
    return None


def pick_subject(queries: Queries, named: list[Subject] | None, able: Sequence[Subject]) -> Subject:
    """Among the `able`. Only one that was named, or is a person, is taken without asking."""
    wording = queries.wording
    likely = [s for s in able if (s.is_person if named is None else s in named)]
    sure = best((subject.origin, subject) for subject in likely)
    if named is None and not sure:
        sure = [subject for subject in able if subject.origin is Origin.DECLARED]
    options = {subject.label(queries): subject for subject in reversed(sure or able)}
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    options = dict(reversed(options.items()))
    return wording.choices.pick(
        "journey:who", wording.say("journey_who"), options, confirm=not sure
    )


def _is_beside(phrase: Phrase, end: int, anchor: int) -> bool:
    return end <= anchor and not phrase.typed[end:anchor].strip(" 的'")


def _is_split(phrase: Phrase, start: int) -> bool:
    lead = phrase.lead("split", start)
    return bool(lead and not lead[0].lower().startswith("per"))


def _declared(scope: Scope) -> Iterator[Subject]:
    for each in scope.view.entities():
        names = (each.name, *each.synonyms)
        yield Subject(each.keys, names, Origin.DECLARED, each.metric, each.funnel, each.window)


def _counted(wording: Wording) -> Iterator[Subject]:
    definitions = wording.definitions
    for metric in wording.view.metrics():
        is_distinct = metric.table and definitions.function(metric) == "distinct"
        field = definitions.counted(metric) if is_distinct else None
        if field and _can_recur(wording, metric, field):
            key = ColumnRef(field.table, field.name)
            yield Subject((key,), (metric.name, *metric.synonyms), Origin.METRIC, metric.name)


def _recurring(wording: Wording, meanings: Meanings) -> Iterator[Subject]:
    for table in tables_of(wording.scope):
        rows = wording.definitions.metric(Measure(rows_of=table.name))
        for field in _keys_in(wording.scope, table):
            root = meanings.root(field)
            if isinstance(root, ColumnRef) and _can_recur(wording, rows, field):
                yield Subject((root,), _names(wording.scope, root), Origin.SCHEMA)


def _keys_in(scope: Scope, table: Table) -> Iterator[Field]:
    """A table with one row for each of these is more of the same row, so its keys count too."""
    twins = [
        other
        for other in (scope.definitions.table(join.one) for join in table.joins)
        if any(back.backwards and back.one == table.name for back in other.joins)
    ]
    for each in (table, *twins):
        joins = [join for join in each.joins if len(join.many_columns) == 1]
        foreign = {join.many_columns[0]: join.one for join in joins}
        for column in each.columns:
            is_address = "email" in column.pii and not pattern("people").search(spoken(each.name))
            is_key = column.role == "key" or column.name in foreign or is_address
            is_own = column.name in each.key and (len(each.key) == 1 or column.name not in foreign)
            if is_key and not is_own and foreign.get(column.name) not in [t.name for t in twins]:
                yield Field(table=each.name, name=column.name)


def _can_recur(wording: Wording, metric: Metric, field: Field) -> bool:
    """Not so for the key of the very rows that are dated: each has one date."""
    dated = time_table(wording, metric)
    root = Meanings(wording.scope).root(field)
    return bool(dated) and root != (dated, *wording.definitions.table(dated or "").key)


def _names(scope: Scope, key: ColumnRef) -> tuple[str, ...]:
    table, column = scope.definitions.table(key.table), scope.definitions.column_at(key)
    if table.key == (column.name,):
        return (*table.synonyms, table.path[-1])
    name = spoken(column.name)
    return (*column.synonyms, pattern("id_words").sub("", name).strip() or name, name)
