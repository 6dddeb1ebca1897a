"""The tasks that save, show, run and delete recipes."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from steward.agent.analyses.registry import CatalogTask
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.task import Task

Name = Annotated[str, Field(max_length=1_000)]
Argument = int | float | Annotated[str, Field(max_length=200)] | PeriodSpec


class RunRecipe(Task):
    """Runs a saved recipe. values replace the defaults of its parameters, by name."""

    kind: Literal["run_recipe"] = "run_recipe"
    name: Name
    values: dict[str, Argument] = {}


class SaveRecipe(Task):
    """Saves a step, by default the last task, as a recipe. add appends it to the one of that name.

    Its values and its period become parameters.
    """

    is_command: ClassVar[bool] = True

    kind: Literal["save_recipe"] = "save_recipe"
    name: Name = ""
    step: CatalogTask | None = None
    add: bool = False


class ShowRecipes(Task):
    """Lists the recipes that the asker can use, or shows the steps of the one of that name."""

    is_command: ClassVar[bool] = True

    kind: Literal["show_recipes"] = "show_recipes"
    name: Name = ""


class DeleteRecipe(Task):
    """Deletes a recipe of the asker's own."""

    is_command: ClassVar[bool] = True
    deletes: ClassVar[bool] = True

    kind: Literal["delete_recipe"] = "delete_recipe"
    name: Name
