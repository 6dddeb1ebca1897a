"""Makes a recipe of a task or of a file, and tries it out before it is kept."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from steward.agent.analyses.runner import Runner
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.validation import validated
from steward.agent.saved.recipe.running import run_recipe, step_task
from steward.agent.saved.recipe.slots import filled_words, template_of, with_tasks
from steward.agent.saved.recipe.spec import MAX_STEPS, SLOT, Check, Reach, Reading, Recipe, Step
from steward.agent.saved.recipe.store import RecipeStore
from steward.agent.saved.spec import refuse_personal
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Last, Task, parts_of
from steward.agent.wording.wording import Wording
from steward.catalog.words import value_key

_HAS_ROWS = Check(min_rows=1)


def with_step(wording: Wording, name: str, earlier: Recipe | None, task: Task) -> Recipe:
    """Returns a recipe that ends with this task, whose values and period become parameters."""
    parameters = dict(earlier.parameters) if earlier else {}
    steps = earlier.steps if earlier else ()
    if len(steps) == MAX_STEPS:
        raise AskBack(wording.say("recipe_too_long", limit=MAX_STEPS))
    if isinstance(task, Sql):
        step = Step(sql=task.sql, check=_HAS_ROWS)
    else:
        step = Step(task=template_of(task, parameters), check=_HAS_ROWS)
    if earlier is None:
        return Recipe(name=name, parameters=parameters, steps=(step,))
    return earlier.model_copy(update={"parameters": parameters, "steps": (*steps, step)})


def add_file(parser: Parser, analyses: Runner, store: RecipeStore, written: Recipe) -> int:
    """Tries out a recipe as it is written in a file, proposes it, and returns its id."""
    recipe = _with_words_read(parser, analyses, written)
    return store.propose(recipe, tried_out(parser, analyses, recipe), parser.queries.entry())


def _with_words_read(parser: Parser, analyses: Runner, written: Recipe) -> Recipe:
    """Returns the recipe with its words read into tasks. Words beat a task that stands by them."""
    parameters = {
        name: each.model_copy(update={"period": None}) if each.default else each
        for name, each in written.parameters.items()
    }
    defaults = {name: each.default for name, each in parameters.items()}
    steps = tuple(
        step.model_copy(update={"task": None}) if step.ask else step for step in written.steps
    )
    # Read once as any message is, so that a word which sets nothing is named and never left out.
    for step in (step for step in steps if not step.choices):
        last = Last()
        for text in filled_words(step, defaults):
            task = analyses.read(Message(parser, text), last)
            last = Last(task, task)
    return with_tasks(parser, written.model_copy(update={"parameters": parameters, "steps": steps}))


def tried_out(parser: Parser, analyses: Runner, recipe: Recipe) -> Reach:
    """Runs the recipe once, as its author, which shows that it works and what it gives away."""
    queries, wording = parser.queries, parser.queries.wording
    defaults = {name: each.argument for name, each in recipe.parameters.items()}
    if not run_recipe(parser, analyses, recipe, defaults, "own_sql").evidence:
        raise AskBack(wording.say("recipe_cannot_save"))
    sources: dict[str, set[str]] = defaultdict(set)
    for traced in queries.tracer.trace.steps:
        for table, columns in traced.detail.get("reads", {}).items():
            sources[table].update(columns)

    texts = {name: each.default for name, each in recipe.parameters.items()}
    # By `value_key`, each value that the recipe names, with the fields that it could be of.
    said = dict(_values_in(parser, [recipe.name, recipe.description, *texts.values()]))
    fixed = [recipe.name, recipe.description]
    for number, step in enumerate(recipe.steps, 1):
        said |= _values_in(parser, filled_words(step, texts), search=True)
        fixed += (SLOT.sub(" ", text) for text in step.ask)
        if step.task:
            task = validated(step_task(wording, step, defaults, number), parser)
            said |= {value_key(value): ((f.field, value),) for f, value in _filtered_by(task)}
            slots = {name: each for name, each in defaults.items() if not isinstance(each, str)}
            fixed += (value for _, value in _filtered_by(step_task(wording, step, slots, number)))
    fixed_words = f" {value_key(' '.join(fixed))} "
    refuse_personal(queries, recipe)
    wording.notices.clear()
    return Reach(
        sources={table: tuple(sorted(columns)) for table, columns in sources.items()},
        values=tuple(readings for key, readings in said.items() if f" {key} " in fixed_words),
        defaults={n: said[value_key(text)] for n, text in texts.items() if value_key(text) in said},
    )


def _filtered_by(task: Task) -> Iterator[tuple[Filter, str]]:
    for condition in parts_of(task, Filter):
        for value in condition.values if condition.test == "in" else ():
            if isinstance(value, str):
                yield condition, value


def _values_in(
    parser: Parser, texts: Iterable[str], *, search: bool = False
) -> Iterator[tuple[str, tuple[Reading, ...]]]:
    for text in filter(None, texts):
        for token in Message(parser, text).tokens(search=search).of_kind("value"):
            readings = ((value.field, each) for value in token.values for each in value.values)
            yield value_key(token.text), tuple(readings)
