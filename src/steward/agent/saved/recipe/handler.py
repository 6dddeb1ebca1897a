"""Saves, lists, shows, runs and deletes recipes."""

from pydantic import BaseModel

from steward.agent.analyses.runner import Runner
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.saved.recipe.reading import read_recipe_task
from steward.agent.saved.recipe.running import run_recipe, step_task, told_values
from steward.agent.saved.recipe.saving import tried_out, with_step
from steward.agent.saved.recipe.slots import how_to_run, left_out
from steward.agent.saved.recipe.spec import LONGEST_NAME, Recipe, Step
from steward.agent.saved.recipe.store import RecipeStore, SavedRecipe
from steward.agent.saved.recipe.tasks import (
    Argument,
    DeleteRecipe,
    RunRecipe,
    SaveRecipe,
    ShowRecipes,
)
from steward.agent.saved.recipe.visible import cite, defaults, may_see, visible_recipes
from steward.agent.saved.spec import last_subject, saving_entry
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.query import Query, Sql
from steward.agent.tasks.task import Last, Task, with_parts
from steward.agent.tasks.thread import Context
from steward.agent.wording.wording import Wording
from steward.catalog.documents import documents_in
from steward.catalog.words import value_key

MAX_LISTED = 20
RecipeTask = RunRecipe | SaveRecipe | ShowRecipes | DeleteRecipe


class Recipes:
    task_types = (RunRecipe, SaveRecipe, ShowRecipes, DeleteRecipe)

    def __init__(
        self, parser: Parser, recipes: RecipeStore, analyses: Runner, last: Last, before: Context
    ) -> None:
        self._parser, self._store, self._analyses = parser, recipes, analyses
        self._last, self._before = last, before
        self._queries, self._wording = parser.queries, parser.queries.wording

    def read(self, message: Message, last: Last) -> Task | None:
        return read_recipe_task(message, self._store)

    def describe(self, task: RecipeTask, wording: Wording) -> str:
        key: str = task.kind
        if isinstance(task, SaveRecipe) and task.add:
            key = "add_to_recipe"
        elif isinstance(task, ShowRecipes) and not task.name:
            key = "list_recipes"
        text = wording.say(f"reading_{key}", name=task.name)
        if isinstance(task, RunRecipe) and task.values:
            recipe = self._find(task.name)
            told = told_values(wording, task.values, left_out(recipe.spec) if recipe else ())
            return wording.say("aside", main=text, aside=told)
        return text

    def answer(self, task: RecipeTask, queries: Queries) -> Answer:
        if isinstance(task, RunRecipe):
            return self._run(task)
        if isinstance(task, ShowRecipes):
            return self._steps(self._named(task)) if task.name else self._listing()
        if queries.scope.question.rerun:
            raise Declined("rerun", self._wording.say("recipe_not_again"))
        if isinstance(task, SaveRecipe):
            return self._save(task)
        recipe = self._own(task)
        self._store.delete(recipe.id, queries.entry())
        return self._wording.answer(self._wording.say("recipe_deleted", name=recipe.name))

    def _run(self, task: RunRecipe) -> Answer:
        wording, recipe = self._wording, self._store.with_tasks(self._named(task))
        parameters = recipe.spec.parameters
        for name, value in task.values.items():
            if name not in parameters or parameters[name].kind != _kind_of(value):
                raise AskBack(how_to_run(wording, recipe.spec))
        values = defaults(self._parser, recipe) | task.values
        if missing := [name for name in parameters if name not in values]:
            names = wording.listed(missing)
            raise AskBack(
                wording.say("recipe_needs", names=names, name=recipe.name, first=missing[0])
            )
        is_shared = recipe.status == "shared"
        answer = run_recipe(
            self._parser,
            self._analyses,
            recipe.spec,
            values,
            "verified" if is_shared else "own_sql",
        )
        wording.note("recipe_reviewed" if is_shared else "recipe_unreviewed", id=recipe.id)
        if self._queries.scope.question.trial is None:
            self._store.count_use(recipe.id)
        return answer

    def _save(self, task: SaveRecipe) -> Answer:
        wording, subject = self._wording, self._queries.access.subject
        if len(task.name) > LONGEST_NAME or (task.name and not value_key(task.name)):
            raise AskBack(wording.say("recipe_bad_name", limit=LONGEST_NAME))
        earlier = self._store.with_tasks(self._own(task)).spec if task.add else None
        step = task.step or self._last_step()
        recipe = with_step(wording, task.name or self._name_for(step), earlier, step)
        own = (each.spec for each in self._store.for_person(subject) if each.owner == subject)
        if not earlier and any(spec.key == recipe.key and spec != recipe for spec in own):
            text = wording.say("recipe_taken", name=recipe.name)
            wording.choices.pick("replace", text, {wording.say("recipe_replace"): 1}, confirm=True)
        reach = tried_out(self._parser, self._analyses, recipe)
        entry = saving_entry(self._queries, self._last, [step], from_last=task.step is None)
        number = self._store.propose(recipe, reach, entry)
        slots = wording.listed(recipe.parameters)
        lines = [
            wording.say("recipe_saved", name=recipe.name, id=number, steps=len(recipe.steps)),
            wording.say("recipe_takes", slots=slots) if slots else "",
            wording.say("recipe_is_sql") if recipe.steps[-1].sql else "",
        ]
        return wording.answer(
            wording.say("gap").join(filter(None, lines)),
            suggestions=(wording.say("recipe_run", name=recipe.name),),
            task=task.model_copy(update={"name": recipe.name}).to_json(),
        )

    def _last_step(self) -> Task:
        """Returns what "this" means. A model's SQL is kept as it is, with no parameters."""
        wording, last = self._wording, self._last
        if documents_in(self._before.sources) and isinstance(last.subject, Sql):
            raise AskBack(wording.say("recipe_of_document"))
        if isinstance(last.subject, Sql) and not (last.has_pii or last.subject.as_written):
            return last.subject
        return last_subject(wording, last)

    def _name_for(self, step: Task) -> str:
        """Returns the step in words, without the values and the dates that a run can change."""
        if isinstance(step, Sql):
            return self._before.logged[:LONGEST_NAME] or self._analyses.describe(step)
        left_out = {"filters": (), "period": None, "compare": None, "absent_in": None}
        bare = with_parts(step, Query, lambda query: query.model_copy(update=left_out))
        return self._analyses.describe(bare)[:LONGEST_NAME]

    def _find(self, name: str) -> SavedRecipe | None:
        """One that is out of the asker's reach looks like none."""
        held = self._store.for_person(self._queries.access.subject)
        named = (recipe for recipe in held if recipe.spec.key == value_key(name))
        return next((recipe for recipe in named if may_see(self._parser, recipe)), None)

    def _named(self, task: RecipeTask) -> SavedRecipe:
        if recipe := self._find(task.name):
            cite(self._parser, recipe)
            return recipe
        offered = self._cited() if isinstance(task, RunRecipe) else []
        questions = {each.name: self._wording.say("recipe_run", name=each.name) for each in offered}
        raise AskBack(self._wording.say("recipe_unknown"), questions=questions)

    def _own(self, task: RecipeTask) -> SavedRecipe:
        recipe = self._named(task)
        if recipe.owner != self._queries.access.subject:
            raise Declined("not_owner", self._wording.say("recipe_not_yours"))
        return recipe

    def _cited(self) -> list[SavedRecipe]:
        found = visible_recipes(self._parser, self._store)[:MAX_LISTED]
        for recipe in found:
            cite(self._parser, recipe)
        return found

    def _listing(self) -> Answer:
        wording, found = self._wording, self._cited()
        return wording.answer(
            "\n".join(map(self._line, found)) or wording.say("recipe_none"),
            suggestions=tuple(wording.say("recipe_run", name=each.name) for each in found[:3]),
            personal=any(each.status != "shared" for each in found),
        )

    def _steps(self, recipe: SavedRecipe) -> Answer:
        wording, lines = self._wording, [self._line(recipe)]
        for number, step in enumerate(recipe.spec.steps, 1):
            lines.append(f"{number}. {self._told(recipe.spec, step, number)}")
        if slots := wording.listed(recipe.spec.parameters):
            lines.append(wording.say("recipe_takes", slots=slots))
        return wording.answer("\n".join(lines), personal=recipe.status != "shared")

    def _told(self, recipe: Recipe, step: Step, number: int) -> str:
        if step.ask or step.sql:
            return "; ".join(step.ask) or self._wording.say("recipe_a_query")
        # A value's slot stays as it is, since its default may be hidden from the asker.
        values = {n: each.argument for n, each in recipe.parameters.items() if each.kind != "value"}
        return self._analyses.describe(step_task(self._wording, step, values, number))

    def _line(self, recipe: SavedRecipe) -> str:
        say = self._wording.say
        status = say(f"recipe_{recipe.status}")
        line = say("recipe_line", name=recipe.name, status=status, uses=recipe.uses)
        return f"{line} {recipe.spec.description}".strip()


def _kind_of(value: Argument) -> str:
    if isinstance(value, BaseModel):
        return "period"
    return "value" if isinstance(value, str) else "number"
