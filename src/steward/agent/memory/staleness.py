"""Whether the schema has changed under a memory."""

from hashlib import sha256

from steward.agent.memory.lessons import Lesson
from steward.catalog.documents import document_id
from steward.catalog.snapshot import Snapshot


def schema_digest(catalog: Snapshot, lesson: Lesson, *, filtered: bool = True) -> str:
    """Of the types of the columns behind it, and of the metrics and filters defined on them."""
    types = [
        (name, column, found.type if table and (found := table.column(column)) else None)
        for name, columns in sorted(lesson.sources.items())
        for table in [catalog.table(name)]
        for column in columns
    ]
    metrics = [
        (metric.name, metric.sql, metric.filter, metric.time)
        for metric in catalog.metrics()
        if metric.name in lesson.metrics
    ]
    tables = filter(None, map(catalog.table, sorted(lesson.sources) if filtered else ()))
    filters = [table.mandatory_filter for table in tables if table.mandatory_filter]
    return sha256(repr((types, metrics, *filters)).encode()).hexdigest()[:16]


def staleness(catalog: Snapshot, lesson: Lesson) -> str:
    """Why it no longer applies; empty if it does."""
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
