"""Answers from the catalog alone: no model is called, and no figure is given."""

from collections.abc import Iterator

from steward.agent.analyses.explore.topic import Topic
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.answer import Answer
from steward.agent.asking import MAX_OPTIONS, AskBack, NotUnderstood
from steward.agent.briefing.known import Known, recipes_like
from steward.agent.intent import Field, Measure
from steward.agent.memory.recall import Recall
from steward.agent.overview import fields_of, help_answer, overview_of
from steward.agent.work import Work
from steward.catalog.model import Cookbook, Table
from steward.catalog.search.text import says

MAX_LISTED = 30
MAX_NAMED = 8
LONGEST_ABOUT = 200


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    work = inquiry.work
    if request == "help":
        inquiry.intent = inquiry.last
        return help_answer(work)
    if _is_about_rows(inquiry):
        return None
    inquiry.intent = inquiry.last
    if request == "list":
        return _listed(work)
    topic = Topic(inquiry.parser, parts["topic"])
    if not work.view.finder.was_semantic:
        work.note("keywords_only")
    return _to_ask(inquiry, topic) if request in ("ask", "have") else _where(work, topic)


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


def _listed(work: Work) -> Answer:
    names, opening = work.view.table_names(MAX_LISTED + 1), "explore_all"
    if len(names) > MAX_LISTED:
        names, opening = work.view.finder.foremost(MAX_LISTED), "explore_most_used"
    disclosure = work.caveats.disclosure
    lines = [_line(work, table) for table in filter(None, map(disclosure.table, names))]
    return _said(work, [work.say(opening if lines else "nothing_to_ask"), *lines])


def _where(work: Work, topic: Topic) -> Answer:
    opening = "explore_alike" if topic.is_by_meaning else "explore_found"
    lines = [work.say(opening if topic.tables else "explore_none", topic=topic.text)]
    for table in topic.tables:
        columns, holding = (
            by.get(table.name, ())[:MAX_NAMED] for by in (topic.columns, topic.holding)
        )
        work.naming.cite(table.name, [*columns, *holding])
        metrics = [*map(work.naming.measure, topic.behind.get(table.name, [])[:MAX_NAMED])]
        reasons = {"behind": metrics, "columns": columns, "holds": holding}
        why = (
            work.say(f"explore_{k}", names=work.naming.listed(v)) for k, v in reasons.items() if v
        )
        lines.append(_line(work, table, "".join(why)))
        lines += [work.say("explore_avoid", text=_short(table.avoid))] if table.avoid else []
    return _said(work, lines)


def _to_ask(inquiry: Inquiry, topic: Topic) -> Answer:
    work, view, listed = inquiry.work, inquiry.work.view, inquiry.work.naming.listed
    books = [
        b for b in work.caveats.disclosure.cookbooks() if says(topic.text, b.name, *b.synonyms)
    ]
    tables = [name for book in books for name in book.tables] + [t.name for t in topic.tables]
    tables = list(dict.fromkeys(tables))[:MAX_NAMED]
    metrics = [name for book in books for name in book.metrics]
    metrics += [measure.metric for measure in topic.metrics]
    metrics += [m.name for m in view.metrics() if set(view.tables_of(m.name)) & set(tables)]
    measures = [Measure(metric=name) for name in dict.fromkeys(metrics)]
    measures = measures or [Measure(rows_of=name) for name in tables]
    if not measures:
        return _said(work, [work.say("explore_none", topic=topic.text)])
    homes = dict.fromkeys(t for m in measures[:MAX_NAMED] for t in work.definitions.tables(m))
    near = list(dict.fromkeys(table for home in homes for table in view.reachable(home)))
    named = (Field(name=dimension.name) for dimension in view.dimensions())
    fields = [field for field in named if work.definitions.home(field) in near]
    known = overview_of(work, measures, fields or fields_of(view, near))
    for name in tables:
        work.naming.cite(name)
    recipes = [recipe.name for recipe in recipes_like(inquiry.parser, topic.text)]
    lines = [
        work.say("explore_ask", topic=topic.text, metrics=listed(known.metrics)),
        known.dimensions and work.say("explore_split", dimensions=listed(known.dimensions)),
        tables and work.say("explore_tables", names=listed(tables)),
        recipes and work.say("explore_recipes", names=listed(recipes)),
        *(text for book in books for text in _book(work, book)),
    ]
    runs = [work.say("recipe_run", name=name) for name in recipes]
    asked = [*runs, *_confirmed(inquiry, topic), *known.examples]
    return _said(work, [text for text in lines if text], *dict.fromkeys(asked))


def _confirmed(inquiry: Inquiry, topic: Topic) -> Iterator[str]:
    """Questions on the topic that someone has confirmed the answer to."""
    work = inquiry.work
    memories = Recall(work, work.memory, inquiry.parser.finder).for_model()
    for memory in Known(work, topic.text, memories).alike:
        work.naming.cite_all(memory.lesson.sources)
        yield memory.lesson.phrase


def _book(work: Work, book: Cookbook) -> Iterator[str]:
    if book.background:
        yield work.say("explore_book", name=book.name, text=" ".join(book.background.split()))
    if book.experts:
        yield work.say("explore_experts", names=work.naming.listed(book.experts))


def _line(work: Work, table: Table, why: str = "") -> str:
    work.naming.cite(table.name)
    about = _short(table.purpose or table.description)
    text = work.say("explore_table", name=table.name) + why
    return text + (work.say("explore_about", text=about) if about else "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_ABOUT else f"{text[: LONGEST_ABOUT - 1]}…"


def _said(work: Work, lines: list[str], *questions: str) -> Answer:
    """It shows what this person may see, so it is for them alone."""
    return work.answer("\n".join(lines), suggestions=questions[:MAX_OPTIONS], personal=True)
