"""`steward recipes`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from steward.bot.cli.common import (
    HERE,
    AsOption,
    JsonOption,
    ProjectOption,
    by_person,
    open_project,
    operator,
    print_json,
)
from steward.core.errors import ConfigError

if TYPE_CHECKING:
    from steward.audit.entry import Entry
    from steward.bot.service.project import Project

app = typer.Typer()
commands = typer.Typer(help="Review and share recipes.", no_args_is_help=True)
app.add_typer(commands, name="recipes")

IdArgument = Annotated[
    int, typer.Argument(metavar="ID", help="From `steward recipes list`.", min=1, max=2**31 - 1)
]
ReviewerOption = Annotated[str | None, typer.Option("--as", help="The reviewer to record.")]


@commands.command("list")
def list_recipes(as_json: JsonOption = False, project: ProjectOption = HERE) -> None:
    """List everyone's recipes, with their status and uses."""
    with open_project(project) as opened:
        every = opened.analyst.stores.recipes.every()
    fields = ("id", "owner", "status", "uses", "name")
    rows = [{field: getattr(each, field) for field in fields} for each in every]
    if as_json:
        print_json(rows)
    else:
        lines = ("\t".join(map(str, row.values())) for row in rows)
        typer.echo("\n".join(lines) or "There are no recipes yet.")


@commands.command()
def show(recipe_id: IdArgument, project: ProjectOption = HERE) -> None:
    """Print a recipe as YAML, which `add` reads."""
    from steward.core.documents import dump_yaml

    with open_project(project) as opened:
        spec = opened.analyst.stores.recipes.get(recipe_id).spec
    typer.echo(dump_yaml(spec.model_dump(mode="json", exclude_defaults=True)), nl=False)


@commands.command()
def add(file: Path, person: AsOption, project: ProjectOption = HERE) -> None:
    """Try out a recipe file as that person, and propose it."""
    from steward.agent.saved.recipe.spec import Recipe
    from steward.agent.tasks.answer import Question
    from steward.core.documents import read_document

    recipe = read_document(Recipe, file)
    with open_project(project) as opened:
        done = opened.analyst.add_recipe(Question("", person, operator=operator()), recipe)
    if done.status != "answered":
        raise ConfigError(f"{file}: it was not added. {done.text}")
    typer.echo(f"Recipe {done.text} is proposed. Share it: steward recipes approve {done.text}")


@commands.command()
def approve(
    recipe_id: IdArgument, person: ReviewerOption = None, project: ProjectOption = HERE
) -> None:
    """Share a recipe with all who may see what it reads."""
    with open_project(project) as opened:
        opened.analyst.stores.recipes.approve(recipe_id, _actor(opened, person))
    typer.echo(f"Recipe {recipe_id} is shared with everyone who may see what it reads.")


@commands.command()
def reject(
    recipe_id: IdArgument, person: ReviewerOption = None, project: ProjectOption = HERE
) -> None:
    """Leave a recipe to its owner alone, or stop sharing it."""
    with open_project(project) as opened:
        opened.analyst.stores.recipes.reject(recipe_id, _actor(opened, person))
    typer.echo(f"Recipe {recipe_id} is its owner's alone.")


@commands.command()
def delete(recipe_id: IdArgument, project: ProjectOption = HERE) -> None:
    """Delete a recipe."""
    with open_project(project) as opened:
        opened.analyst.stores.recipes.delete(recipe_id, _actor(opened, None))
    typer.echo(f"Recipe {recipe_id} is deleted.")


def _actor(project: "Project", person: str | None) -> "Entry":

    return by_person(person and project.policies.access(person).subject)
