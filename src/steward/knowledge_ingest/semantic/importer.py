"""Turns a semantic model into catalog entries."""

from steward.knowledge_ingest.imported import Imported
from steward.knowledge_ingest.semantic.dates import Dates, Probe
from steward.knowledge_ingest.semantic.expressions import Expressions
from steward.knowledge_ingest.semantic.graph import Graph
from steward.knowledge_ingest.semantic.metrics import Metrics
from steward.knowledge_ingest.semantic.model import Model
from steward.knowledge_ingest.semantic.tables import Tables
from steward.knowledge_ingest.semantic.verified import SavedQuery


def add_model(into: Imported, model: Model, probe: Probe) -> bool:
    """Adds what the model says. Returns whether any of its tables is in the warehouse."""
    graph = Graph(into, model)
    if not graph.tables:
        return False
    expressions = Expressions(model, graph)
    dates = Dates(graph, expressions, probe)
    tables = Tables(into, model, graph, expressions, dates)
    tables.add_all()
    metrics = Metrics(into, model, graph, expressions, dates, tables)
    metrics.add_all()
    for query in model.queries:
        # Its name is not kept with the reason: Steward may well answer that question by itself.
        with into.attempt(f"the verified query {query.name}"):
            saved = SavedQuery(into, graph, expressions, dates, metrics, query)
            into.queries[query.name] = saved.entry()
    into.skipped += model.unread
    return True
