"""Which recipes a person may know of. One that is out of reach looks like none."""

from collections.abc import Iterable

from steward.agent.memory.verified import is_open
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Value
from steward.agent.review.statement import Statement
from steward.agent.saved.recipe.spec import SLOT, Reading
from steward.agent.saved.recipe.store import RecipeStore, SavedRecipe
from steward.agent.saved.recipe.tasks import Argument


def visible_recipes(parser: Parser, store: RecipeStore) -> list[SavedRecipe]:
    """The most used first. Call `cite` for each that a reply or a prompt names."""
    return [
        each for each in store.for_person(parser.queries.access.subject) if may_see(parser, each)
    ]


def may_see(parser: Parser, recipe: SavedRecipe) -> bool:
    queries, spec = parser.queries, recipe.spec
    questions = (SLOT.sub("", text) for step in spec.steps for text in step.ask)
    words = [text for text in (spec.name, spec.description, *spec.parameters, *questions) if text]
    statements = (Statement.parsed(step.sql, queries.view) for step in spec.steps if step.sql)
    return (
        all(
            queries.access.sees_table(table)
            and all(queries.access.sees_column(table, c) for c in columns)
            for table, columns in recipe.sources.items()
        )
        and all(_known(parser, readings) for readings in recipe.reach.values)
        and all(statement and is_open(parser, statement) for statement in statements)
        and queries.catalog_rules.disclosure.allows(words)
    )


def defaults(parser: Parser, recipe: SavedRecipe) -> dict[str, Argument]:
    """Those that the asker may know. For the others, they have to give a value of their own."""
    access = parser.queries.access
    sees_all = recipe.owner == access.subject or all(
        access.sees_all_rows(table) and all(access.sees_clear(table, c) for c in columns)
        for table, columns in recipe.sources.items()
    )
    return {
        name: each.argument
        for name, each in recipe.spec.parameters.items()
        if each.kind != "value"
        or (_known(parser, found) if (found := recipe.reach.defaults.get(name)) else sees_all)
    }


def cite(parser: Parser, recipe: SavedRecipe) -> None:
    parser.queries.wording.cite_all(recipe.sources)
    parser.queries.catalog_rules.disclosure.whole([recipe.name, recipe.spec.description])
    for readings in recipe.reach.values:
        parser.queries.wording.field(next(r for r in readings if _known(parser, [r]))[0])


def _known(parser: Parser, readings: Iterable[Reading]) -> bool:
    return any(parser.finder.confirmed(Value(field, (value,))) for field, value in readings)
