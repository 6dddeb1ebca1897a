"""Finds a text in documents and in the catalog's annotations, and rebuilds their search indexes.

Both belong to the organisation, whoever wrote them, so only an erasure by text reaches them.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from shutil import rmtree
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from steward.audit.entry import Entry
from steward.bot.service.erasure.plan import Plan
from steward.bot.service.erasure.target import ERASED, Target
from steward.bot.service.library import Library
from steward.bot.service.project import Project
from steward.catalog import tables
from steward.catalog.changes import ANNOTATED
from steward.catalog.documents import Passage, sentences
from steward.catalog.documents.source import PassageSource
from steward.catalog.documents.store import DocumentStore, Stored, documents
from steward.catalog.merge import ANNOTATIONS
from steward.catalog.model import Dimension, Metric, Table
from steward.catalog.search import Search
from steward.catalog.search.items import Source
from steward.catalog.search.store import BATCH, SearchStore, archives, vectors
from steward.catalog.search.table_items import TableSource
from steward.catalog.terms import Term, named_terms, table_terms
from steward.catalog.written import Written
from steward.core.sequences import batches

# Never `pii`: removing a tag would widen access.
_IN_SQL = "The text stays in a definition that was edited in the console, or in its history."
_PROSE = {key for keys in ANNOTATED.values() for key in keys} - {"pii"}


def find_passages(project: Project, plan: Plan) -> None:
    """A passage loses the sentences that hold the text. A document named by it goes whole."""
    target, store = plan.target, DocumentStore(project.state)
    for document in store.every():
        passages = [excerpt.passage for excerpt in store.of(document.id)]
        if target.is_in(document.origin):
            plan.first.append(partial(_remove_document, project, document))
            plan.count("passages", len(passages))
            continue
        if rules := [rule for rule in document.rules if target.is_in(rule)]:
            rest = [rule for rule in document.rules if rule not in rules]
            plan.update(documents.c.id, [document.id], rules=rest)
        touched = sum(target.is_in([each.text, each.heading, each.link]) for each in passages)
        if touched or target.is_in(document.title):
            title = ERASED if target.is_in(document.title) else document.title
            kept = [clean for each in passages if (clean := _without_text(target, each)).text]
            plan.first.append(partial(_rewrite_document, project, document, title, kept))
            plan.count("passages", touched or 1)
            plan.notes.append(
                f"Document {document.id} was read from {document.origin}. Remove the text there "
                "too, or it comes back when that source changes and is ingested again."
            )


def _without_text(target: Target, passage: Passage) -> Passage:
    lines = []
    for line in passage.text.split("\n"):
        if target.is_in(line):
            line = " ".join(each for each in sentences(line) if not target.is_in(each))
        lines.append(line)
    text = "\n".join(filter(None, lines))
    return passage._replace(
        text="" if target.is_in(text) else text,  # it spans several sentences
        heading="" if target.is_in(passage.heading) else passage.heading,
        link="" if target.is_in(passage.link) else passage.link,
    )


def _rewrite_document(
    project: Project, document: Stored, title: str, passages: Sequence[Passage], by: Entry
) -> None:
    # The digest stays, so that ingest does not read an unchanged source again.
    Library(project, by).put(document.origin, title, document.digest, passages)


def _remove_document(project: Project, document: Stored, by: Entry) -> None:
    Library(project, by).remove(document._replace(origin=ERASED))  # the log would keep its name


def find_annotations(project: Project, plan: Plan) -> None:
    """A new version drops them, so that every process sees it. Earlier versions lose them too."""
    target, written = plan.target, tables.written.c
    with project.state.connect() as connection:
        rows = connection.execute(sa.select(tables.written).filter_by(file=ANNOTATIONS)).all()
    names = set()
    for row in rows:
        body = json.loads(row.body)
        if (clean := _without_prose(target, body)) != body:
            entry = Written(ANNOTATIONS, row.section, row.name, json.dumps(clean))
            plan.update(written.id, [row.id], body=entry.body, digest=entry.digest)
            names.add(row.name)
        if target.is_in(clean) and _IN_SQL not in plan.notes:
            plan.notes.append(_IN_SQL)
    if names:
        plan.count("annotations", len(names))
        plan.first.append(partial(_publish_without, project, target))
        plan.statements.extend(_past_entries_without(project, target, names))


def _publish_without(project: Project, target: Target, by: Entry) -> None:
    store = project.catalogs
    with store.revising() as revision:
        kept = []
        for entry in store.written(revision.version - 1, ANNOTATIONS):
            clean = _without_prose(target, json.loads(entry.body))
            kept.append(entry._replace(body=json.dumps(clean)))
        revision.rewrite(ANNOTATIONS, kept)
        if revision.sources:
            revision.finish(by.subject, "Erased text from annotations")
            details = {"action": "erase"}
            change = replace(by, kind="catalog_change", catalog_version=revision.version)
            project.audit.append(replace(change, details=details), revision.connection)
    rebuild_index(project, TableSource(project.state, store.current()))


def _past_entries_without(
    project: Project, target: Target, names: set[str]
) -> Iterator[sa.Executable]:
    """Statements for the resolved entries and their terms. They spare what is still in use."""
    entry, term = tables.entries.c, tables.terms.c
    query = sa.select(tables.entries).where(entry.kind.in_(("table", "metric", "dimension")))
    with project.state.connect() as connection:
        rows = connection.execute(query.where(entry.name.in_(names))).all()
    for row in rows:
        body = json.loads(row.body)
        clean = _without_prose(target, body)
        if clean == body:
            continue
        past = tables.entries.update().where(entry.id == row.id, entry.removed_in.is_not(None))
        yield past.values(body=json.dumps(clean, ensure_ascii=False))
        for gone in _terms(row.kind, body) - _terms(row.kind, clean):
            same = tables.terms.delete().filter_by(key=gone.key, owner=gone.owner, name=gone.name)
            yield same.where(term.removed_in.is_not(None))


def _terms(kind: str, body: dict[str, Any]) -> set[Term]:
    if kind == "table":
        return set(table_terms(Table.model_validate(body)))
    return set(named_terms((Metric if kind == "metric" else Dimension).model_validate(body)))


def _without_prose(target: Target, entry: Any) -> Any:
    """Returns an entry less the prose that holds the text."""
    if not isinstance(entry, dict):  # a convention
        return "" if isinstance(entry, str) and " " in entry and target.is_in(entry) else entry
    clean: dict[str, Any] = {}
    for key, value in entry.items():
        if key == "columns" and isinstance(value, dict):
            clean[key] = {name: _without_prose(target, each) for name, each in value.items()}
        elif key == "columns":
            clean[key] = [_without_prose(target, each) for each in value]
        elif key == "values" and isinstance(value, dict):
            clean[key] = {
                name: [other for other in others if not target.is_in(other)]
                for name, others in value.items()
                if not target.is_in(name)
            }
        elif key in _PROSE and isinstance(value, list):
            clean[key] = [each for each in value if not target.is_in(each)]
        elif key not in _PROSE or not target.is_in(value):
            clean[key] = value
    return clean


def rebuild_passage_index(project: Project) -> None:
    rebuild_index(project, PassageSource(DocumentStore(project.state)))


def rebuild_index(project: Project, source: Source) -> None:
    """An update only marks old words as deleted, so the files and their copy are made afresh."""
    state = project.state
    with state.begin() as connection:
        archived = connection.execute(archives.delete().filter_by(source=source.name)).rowcount
        embedded = sa.select(vectors.c.model).filter_by(source=source.name).distinct()
        models = connection.scalars(embedded).all()
    for model in models:
        store = SearchStore(state, model, source.name)
        unused = store.digests()
        for keys in batches(list(source.keys()), BATCH):
            unused -= {store.digest(item.content) for item in source.items(keys)}
        store.remove(unused)
    cache = project.root / (project.settings.search.cache_folder or ".steward/search")
    for folder in filter(lambda path: path.is_dir(), cache.glob(f"{source.name}-*")):
        with FileLock(folder.with_suffix(".lock")):
            rmtree(folder)
    if archived or models:
        # Not the project's own `Search`, which may take its open index for the current one.
        Search(state, project.settings, project.root).prepare(source)
