"""Whether a memory can hold: beside the shared ones, and after the schema has changed."""

from collections.abc import Iterable
from hashlib import sha256

from steward.agent.memory.lessons import Lesson, Memory, phrase_key
from steward.agent.tasks.intent import Filter
from steward.catalog.documents import document_id
from steward.catalog.snapshot import Snapshot


def conflicts(memory: Memory, others: Iterable[Memory]) -> list[Memory]:
    """Returns the shared memories that say otherwise."""
    shared = (other for other in others if other.approved_by and other.id != memory.id)
    return [other for other in shared if _clash(memory.lesson, other.lesson)]


def _clash(one: Lesson, other: Lesson) -> bool:
    if one.kind != other.kind or one.kind == "note":
        return False
    if one.kind == "rule":
        pairs = ((a, b) for a in one.filters for b in other.filters)
        return one.measure == other.measure and any(_opposed(*pair) for pair in pairs)
    if one.template and other.template and one.template.wording == other.template.wording:
        return one.template.sql != other.template.sql
    phrases = {phrase_key(lesson.phrase) for lesson in (one, other)}
    meanings = {(each.measure, each.field, each.filters, each.sql) for each in (one, other)}
    return len(phrases) == 1 and len(meanings) == 2


def _opposed(one: Filter, other: Filter) -> bool:
    if one.field != other.field or one == other or (one.negated and other.negated):
        return False
    if one.negated != other.negated:
        return not set(one.values).isdisjoint(other.values)
    return one.test == other.test


def schema_digest(catalog: Snapshot, lesson: Lesson, *, filtered: bool = True) -> str:
    """Returns a hash of the types of its columns, and of the metrics and filters on them."""
    types = [
        (name, column, found.type if table and (found := table.column(column)) else None)
        for name, columns in sorted(lesson.sources.items())
        for table in [catalog.table(name)]
        for column in columns
    ]
    metrics = [
        (metric.name, metric.sql, metric.filter, metric.time, *behaviour.items())
        for metric in catalog.metrics()
        if metric.name in lesson.metrics
        for behaviour in [metric.model_dump(include={"timing", "among"}, exclude_defaults=True)]
    ]
    tables = filter(None, map(catalog.table, sorted(lesson.sources) if filtered else ()))
    filters = [table.mandatory_filter for table in tables if table.mandatory_filter]
    return sha256(repr((types, metrics, *filters)).encode()).hexdigest()[:16]


def staleness(catalog: Snapshot, lesson: Lesson) -> str:
    """Returns why it no longer applies, or nothing if it does."""
    for name, columns in lesson.sources.items():
        if document_id(name) is not None:
            continue
        table = catalog.table(name)
        if table is None:
            return f"{name} is gone"
        if gone := next((column for column in columns if not table.column(column)), None):
            return f"{name}.{gone} is gone"
    if lesson.measure and lesson.measure.metric and not catalog.metric(lesson.measure.metric):
        return f"{lesson.measure.metric} is gone"
    # Names and rules follow the catalog's definitions. An example's SQL is a copy of them.
    # One from before any mandatory filter holds none, and gains them as it runs.
    digests = (schema_digest(catalog, lesson, filtered=each) for each in (True, False))
    if lesson.kind == "example" and lesson.digest not in digests:
        return "a column's type, a mandatory filter or a metric's definition has changed"
    return ""
