"""Answers from the catalog alone: no model is called, and no figure is given."""

from collections.abc import Iterator

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.llm.briefing.known import Known, recipes_like
from steward.agent.memory.recall import Recall
from steward.agent.present.overview import help_answer, overview_of
from steward.agent.queries.queries import Queries
from steward.agent.reference.explore.topic import Topic
from steward.agent.scope.known import fields_of
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import Cookbook, Table
from steward.catalog.search.text import says

MAX_LISTED = 30
MAX_NAMED = 8
LONGEST_ABOUT = 200


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries = inquiry.queries
    if request == "help":
        inquiry.intent = inquiry.last
        return help_answer(queries)
    if _is_about_rows(inquiry):
        return None
    inquiry.intent = inquiry.last
    if request == "list":
        return _listed(queries)
    topic = Topic(inquiry.parser, parts["topic"])
    if not queries.view.finder.was_semantic:
        queries.wording.note("keywords_only")
    return _to_ask(inquiry, topic) if request in ("ask", "have") else _where(queries.wording, topic)


def _is_about_rows(inquiry: Inquiry) -> bool:
    """A restaurant has tables too: “which table has the most covers?”"""
    parser = inquiry.parser
    tokens = parser.tokens(inquiry.text, search=False)
    if any(token.text.lower().rstrip("s") in ("table", "view") and token.terms for token in tokens):
        try:
            parser.intent(inquiry.text)
        except NotUnderstood:
            return bool(tokens.words("high", "low"))
        except AskBack:
            pass
        return bool(tokens.words("high", "low") or tokens.of_kind("number", "date"))
    return False


def _listed(queries: Queries) -> Answer:
    wording = queries.wording
    names, opening = queries.view.table_names(MAX_LISTED + 1), "explore_all"
    if len(names) > MAX_LISTED:
        names, opening = queries.view.finder.foremost(MAX_LISTED), "explore_most_used"
    disclosure = queries.catalog_rules.disclosure
    lines = [_line(wording, table) for table in filter(None, map(disclosure.table, names))]
    return _said(wording, [wording.say(opening if lines else "nothing_to_ask"), *lines])


def _where(wording: Wording, topic: Topic) -> Answer:
    opening = "explore_alike" if topic.is_by_meaning else "explore_found"
    lines = [wording.say(opening if topic.tables else "explore_none", topic=topic.text)]
    for table in topic.tables:
        columns, holding = (
            by.get(table.name, ())[:MAX_NAMED] for by in (topic.columns, topic.holding)
        )
        wording.cite(table.name, [*columns, *holding])
        metrics = [*map(wording.measure, topic.behind.get(table.name, [])[:MAX_NAMED])]
        reasons = {"behind": metrics, "columns": columns, "holds": holding}
        why = (
            wording.say(f"explore_{k}", names=wording.listed(v)) for k, v in reasons.items() if v
        )
        lines.append(_line(wording, table, "".join(why)))
        lines += [wording.say("explore_avoid", text=_short(table.avoid))] if table.avoid else []
    return _said(wording, lines)


def _to_ask(inquiry: Inquiry, topic: Topic) -> Answer:
    queries, view, listed = inquiry.queries, inquiry.queries.view, inquiry.queries.wording.listed
    wording = queries.wording
    books = [
        b
        for b in queries.catalog_rules.disclosure.cookbooks()
        if says(topic.text, b.name, *b.synonyms)
    ]
    tables = [name for book in books for name in book.tables] + [t.name for t in topic.tables]
    tables = list(dict.fromkeys(tables))[:MAX_NAMED]
    metrics = [name for book in books for name in book.metrics]
    metrics += [measure.metric for measure in topic.metrics]
    metrics += [m.name for m in view.metrics() if set(view.tables_of(m.name)) & set(tables)]
    measures = [Measure(metric=name) for name in dict.fromkeys(metrics)]
    measures = measures or [Measure(rows_of=name) for name in tables]
    if not measures:
        return _said(wording, [wording.say("explore_none", topic=topic.text)])
    homes = dict.fromkeys(t for m in measures[:MAX_NAMED] for t in queries.definitions.tables(m))
    near = list(dict.fromkeys(table for home in homes for table in view.reachable(home)))
    named = (Field(name=dimension.name) for dimension in view.dimensions())
    fields = [field for field in named if queries.definitions.home(field) in near]
    known = overview_of(wording, measures, fields or fields_of(view, near))
    for name in tables:
        wording.cite(name)
    recipes = [recipe.name for recipe in recipes_like(inquiry.parser, topic.text)]
    lines = [
        wording.say("explore_ask", topic=topic.text, metrics=listed(known.metrics)),
        known.dimensions and wording.say("explore_split", dimensions=listed(known.dimensions)),
        tables and wording.say("explore_tables", names=listed(tables)),
        recipes and wording.say("explore_recipes", names=listed(recipes)),
        *(text for book in books for text in _book(wording, book)),
    ]
    runs = [wording.say("recipe_run", name=name) for name in recipes]
    asked = [*runs, *_confirmed(inquiry, topic), *known.examples]
    return _said(wording, [text for text in lines if text], *dict.fromkeys(asked))


def _confirmed(inquiry: Inquiry, topic: Topic) -> Iterator[str]:
    """Questions on the topic that someone has confirmed the answer to."""
    queries = inquiry.queries
    memories = Recall(queries, queries.memory, inquiry.parser.finder).for_model()
    for memory in Known(queries, topic.text, memories).alike:
        queries.wording.cite_all(memory.lesson.sources)
        yield memory.lesson.phrase


def _book(wording: Wording, book: Cookbook) -> Iterator[str]:
    if book.background:
        yield wording.say("explore_book", name=book.name, text=" ".join(book.background.split()))
    if book.experts:
        yield wording.say("explore_experts", names=wording.listed(book.experts))


def _line(wording: Wording, table: Table, why: str = "") -> str:
    wording.cite(table.name)
    about = _short(table.purpose or table.description)
    text = wording.say("explore_table", name=table.name) + why
    return text + (wording.say("explore_about", text=about) if about else "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_ABOUT else f"{text[: LONGEST_ABOUT - 1]}…"


def _said(wording: Wording, lines: list[str], *questions: str) -> Answer:
    """It shows what this person may see, so it is for them alone."""
    return wording.answer("\n".join(lines), suggestions=questions[:MAX_OPTIONS], personal=True)
