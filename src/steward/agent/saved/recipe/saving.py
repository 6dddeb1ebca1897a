"""Makes a recipe of a thread's last answer, and tries a recipe out before it is kept."""

from collections import defaultdict
from collections.abc import Iterator

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.tokens import Token
from steward.agent.saved.recipe.running import filled, run_recipe
from steward.agent.saved.recipe.spec import (
    MAX_STEPS,
    SLOT,
    Check,
    Parameter,
    Reach,
    Reading,
    Recipe,
    Step,
)
from steward.agent.saved.replay import last_question, refuse_personal, saving_entry
from steward.agent.tasks.asking import AskBack
from steward.catalog.documents import documents_in
from steward.catalog.words import name_words, value_key

_OF_THE_MOMENT = ("large_scan", "replace")  # choices that nobody makes for others
_HAS_ROWS = Check(min_rows=1)


def with_last_answer(inquiry: Inquiry, name: str, earlier: Recipe | None) -> Recipe:
    """The values and the period in the question become parameters."""
    queries, before = inquiry.queries, inquiry.before
    wording = queries.wording
    question = last_question(inquiry)
    parameters = dict(earlier.parameters) if earlier else {}
    steps = earlier.steps if earlier else ()
    if len(steps) == MAX_STEPS:
        raise AskBack(wording.say("recipe_too_long", limit=MAX_STEPS))
    if before.analysis or (before.subject and before.asked and not before.asked.by_model):
        choices = {
            key: label for key, label in question.chosen.items() if key not in _OF_THE_MOMENT
        }
        ask = tuple(_with_slots(inquiry, text, parameters) for text in question.messages)
        step = Step(ask=ask, choices=choices, check=_HAS_ROWS)
    elif before.results and before.results[-1].question == before.logged:
        if documents_in(before.sources):
            raise AskBack(wording.say("recipe_of_document"))
        step = Step(sql=before.results[-1].sql, check=_HAS_ROWS)
    else:
        raise AskBack(wording.say("recipe_cannot_save"))
    return Recipe(
        name=earlier.name if earlier else name,
        description=earlier.description if earlier else "",
        language=earlier.language if earlier else question.language,
        parameters=parameters,
        steps=(*steps, step),
    )


def propose(inquiry: Inquiry, recipe: Recipe, *, is_of_last: bool = False) -> int:
    """It is run once, as its author, which shows that it works and what it reads."""
    queries = inquiry.queries
    defaults = {name: each.default for name, each in recipe.parameters.items()}
    if not run_recipe(inquiry, recipe, defaults, "own_sql").evidence:
        raise AskBack(queries.wording.say("recipe_cannot_save"))
    sources: dict[str, set[str]] = defaultdict(set)
    for step in queries.tracer.trace.steps:
        for table, columns in step.detail.get("reads", {}).items():
            sources[table].update(columns)
    questions = [filled(text, defaults) for step in recipe.steps for text in step.ask]
    said = dict(_values(inquiry, [recipe.name, recipe.description], search=False))
    said |= _values(inquiry, questions, search=True)
    bare = (SLOT.sub(" ", text) for step in recipe.steps for text in step.ask)
    fixed = value_key(" ".join([recipe.name, recipe.description, *bare]))
    given = dict(_values(inquiry, list(defaults.values()), search=False)) | said
    reach = Reach(
        sources={table: tuple(sorted(columns)) for table, columns in sources.items()},
        values=tuple(readings for key, readings in said.items() if f" {key} " in f" {fixed} "),
        defaults={n: given[value_key(v)] for n, v in defaults.items() if value_key(v) in given},
    )
    refuse_personal(queries)
    queries.wording.notices.clear()
    inquiry.intent = inquiry.last
    return inquiry.stores.recipes.propose(recipe, reach, saving_entry(inquiry, is_of_last))


def _values(
    inquiry: Inquiry, texts: list[str], *, search: bool
) -> Iterator[tuple[str, tuple[Reading, ...]]]:
    for text in filter(None, texts):
        for token in inquiry.parser.tokens(text, search=search).of_kind("value"):
            readings = ((value.field, each) for value in token.values for each in value.values)
            yield value_key(token.text), tuple(readings)


def _with_slots(inquiry: Inquiry, text: str, parameters: dict[str, Parameter]) -> str:
    tokens = inquiry.parser.tokens(text)
    dates = tokens.of_kind("date")
    slots = [*tokens.of_kind("value"), *(dates if len(dates) == 1 else ())]
    text = text.replace("{", "(").replace("}", ")")
    named = [(token, _slot(token, parameters)) for token in slots]
    for token, name in sorted(named, key=lambda pair: -pair[0].start):
        text = f"{text[: token.start]}{{{name}}}{text[token.end :]}"
    return text


def _slot(token: Token, parameters: dict[str, Parameter]) -> str:
    """Steps that name the same value share its parameter."""
    for name, parameter in parameters.items():
        if value_key(parameter.default) == value_key(token.text):
            return name
    stem = "period" if token.kind == "date" else "_".join(name_words(token.values[0].field.name))
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(parameters) + 2)))
    name = next(name for name in names if name not in parameters)
    parameters[name] = Parameter(
        default=token.text, kind="period" if token.kind == "date" else "value"
    )
    return name
