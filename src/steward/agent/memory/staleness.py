"""Whether the schema has changed under a memory."""

from hashlib import sha256

from steward.agent.memory.lessons import Lesson
from steward.catalog.documents import document_id
from steward.catalog.snapshot import Snapshot


def schema_digest(catalog: Snapshot, lesson: Lesson) -> str:
    """Of the types of the columns behind it, and of the metrics that are defined on them."""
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
    return sha256(repr((types, metrics)).encode()).hexdigest()[:16]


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
    if lesson.kind == "example" and lesson.digest != schema_digest(catalog, lesson):
        return "a column's type or a metric's definition has changed"
    return ""
