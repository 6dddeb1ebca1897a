"""The documents that one person may read. Every passage on its way to them comes through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from steward.agent.documents.citing import citation
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack
from steward.agent.wording.wording import Wording
from steward.audit.entry import Entry
from steward.catalog.documents import Excerpt, source_name
from steward.catalog.documents.source import PassageSource
from steward.catalog.search import Scope

CANDIDATES = 25
# A passage fits a question if it holds this share of its words, or is this close in meaning.
FITTING_COVERAGE, FITTING_SIMILARITY = 0.6, 0.55


class Candidate(NamedTuple):
    excerpt: Excerpt
    fits: bool


class Quoted(NamedTuple):
    text: str
    citation: str


def candidates(
    queries: Queries, query: str, document: int = 0, limit: int = CANDIDATES
) -> list[Candidate]:
    """Best first. Nothing of them may be shown before `read`."""
    open_to = queries.access.documents & {document} if document else queries.access.documents
    if not open_to:
        return []
    scope = Scope(frozenset(map(str, open_to)))
    hits = queries.scope.search.find(
        PassageSource(queries.documents), queries.protected(query), scope, limit
    )
    stored = {found.key: found for found in queries.documents.at([hit.item.key for hit in hits])}
    return [
        Candidate(
            excerpt, hit.coverage >= FITTING_COVERAGE or (hit.similarity or 0) >= FITTING_SIMILARITY
        )
        for hit in hits
        if (excerpt := stored.get(hit.item.key)) and excerpt.document in open_to
    ]


def fitting(queries: Queries, query: str) -> list[Excerpt]:
    return [found.excerpt for found in candidates(queries, query) if found.fits]


def read(queries: Queries, excerpts: Sequence[Excerpt], purpose: str) -> list[Quoted]:
    """Records the reading, and makes the documents sources of the answer."""
    excerpts = [excerpt for excerpt in excerpts if excerpt.document in queries.access.documents]
    if not excerpts:
        return []
    entry = reading(queries.entry(), excerpts, purpose)
    names, record = list(entry.reads), queries.audit.append(entry)
    queries.tracer.add("context", "passages", documents=names, count=len(excerpts), record=record)
    for name in names:
        queries.wording.cite(name)
    return [
        Quoted(each.passage.text, citation(each, queries.wording.language)) for each in excerpts
    ]


def reading(reader: Entry, excerpts: Sequence[Excerpt], purpose: str) -> Entry:
    return replace(
        reader,
        kind="document_read",
        decision="allow",
        rule="access_list",
        reads=dict.fromkeys(sorted({source_name(each.document) for each in excerpts}), ()),
        details={"purpose": purpose, "passages": [excerpt.key for excerpt in excerpts]},
    )


def offer_passage(queries: Queries, gap: AskBack, text: str) -> AskBack:
    """Adds the option to read the passage that fits a question which the catalog cannot answer."""
    wording = queries.wording
    if found := fitting(queries, text):
        wording.cite(source_name(found[0].document))  # the offer shows that one exists
        gap.questions[wording.say("prose_offer")] = wording.say("prose_look_up", text=text)
    return gap


def passages_for(queries: Queries, text: str, limit: int) -> list[Quoted]:
    """For a model's context. Only what fits, since a cited document can make a reply private."""
    return for_model(
        queries, fitting(queries, text)[:limit] if model_may_read(queries.wording) else []
    )


def for_model(queries: Queries, excerpts: Sequence[Excerpt]) -> list[Quoted]:
    """A passage can sway a model unseen, so the person is told of each."""
    found = read(queries, excerpts, "model")
    for place in dict.fromkeys(each.citation for each in found):
        queries.wording.note("prose_shown", citation=place)
    return found


def model_may_read(wording: Wording) -> bool:
    return bool(wording.access.documents) and wording.scope.settings.model.share_rows
