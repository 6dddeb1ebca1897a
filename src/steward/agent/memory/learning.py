"""Stores what a person teaches, and says it back as it was understood."""

from steward.agent.memory.lessons import Lesson
from steward.agent.memory.recall import describe
from steward.agent.memory.staleness import schema_digest
from steward.agent.memory.store import MemoryStore
from steward.agent.memory.templates import template_of
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.thread import Context
from steward.catalog.documents import document_id
from steward.catalog.words import name_key, value_key


def learn(queries: Queries, store: MemoryStore, lesson: Lesson, about: str) -> str:
    wording = queries.wording
    if lesson.kind in ("name", "rule") and (
        names_a_person(queries.scope, lesson) or queries.personal
    ):
        raise AskBack(wording.say("no_personal_memory"))
    text = describe(wording, lesson)
    cited = lesson.sources or wording.sources()
    # The words are the person's own, whichever documents the thread has drawn on.
    sources = {name: columns for name, columns in cited.items() if document_id(name) is None}
    origin = {"sources": sources, "about": about, "taught_in": queries.scope.question.answer_id}
    lesson = lesson.model_copy(update=origin)
    lesson = lesson.model_copy(update={"digest": schema_digest(queries.access.catalog, lesson)})
    memory_id = store.add(lesson, topic_of(lesson), text, queries.entry())
    queries.tracer.trace.learned.append(memory_id)
    return text


def names_a_person(scope: Scope, lesson: Lesson) -> bool:
    filters = [*lesson.filters, *(lesson.measure.filters if lesson.measure else ())]
    return any(scope.definitions.is_personal(f.field) for f in filters if f.test == "in")


def example_of(parser: Parser, before: Context, about: Answer) -> Lesson:
    """Of the answer to the last question in `before`."""
    sql, text = about.evidence[0].sql, before.asked.text if before.asked else ""
    tokens = parser.tokens(before.logged, search=False)
    named = (measure for token in tokens for measure in parser.meanings.metrics(token))
    metrics = {part.name for m in named for part in parser.queries.definitions.aggregates(m)}
    # What the vocabulary reads needs no template, and a follow-up means nothing alone.
    is_reusable = about.basis in ("model_sql", "model_intent") and before.is_opening
    return Lesson(
        kind="example",
        phrase=before.logged,
        sql=sql,
        template=template_of(parser, text, sql) if is_reusable and not about.analysis else None,
        sources=about.sources,
        metrics=tuple(sorted(metrics)),
    )


def topic_of(lesson: Lesson) -> str:
    if lesson.kind != "rule" or lesson.measure is None:
        return name_key(value_key(lesson.phrase).split())
    condition = lesson.filters[0]
    # Exclusions add up; a new "only" on a field replaces the last one.
    about = condition if condition.negated else condition.model_copy(update={"values": ()})
    return " ".join(part.model_dump_json(exclude_defaults=True) for part in (lesson.measure, about))
