"""Reads a message that asks to save, show, run or delete a recipe."""

import re

from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.parse.segments import QUOTES
from steward.agent.saved.reading import take_opening
from steward.agent.saved.recipe.slots import how_to_run, left_out
from steward.agent.saved.recipe.spec import NUMBER, number_of
from steward.agent.saved.recipe.store import RecipeStore, SavedRecipe
from steward.agent.saved.recipe.tasks import (
    Argument,
    DeleteRecipe,
    RunRecipe,
    SaveRecipe,
    ShowRecipes,
)
from steward.agent.saved.recipe.visible import may_see
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.task import Task
from steward.catalog.words import WORD, value_key

CUES = Cues(__file__)
_MOST_OPENING_WORDS = 4  # as in "the recipe NAME"
_AROUND_A_NAME = QUOTES + " ,;:.!?，、。"


def read_recipe_task(whole: Message, store: RecipeStore) -> Task | None:
    """Returns None if the message is not about a recipe of Steward's."""
    if task := _listing(whole.copy()) or _saving(whole.copy()):
        return task
    for verb in ("add", "delete", "show", "run", "use"):
        message = whole.copy()
        if cue := take_opening(message, CUES[verb]):
            return _about_one(verb, message.part(cue.end), store)
    return None


def _listing(message: Message) -> Task | None:
    is_saved = bool(message.take(CUES["saved"]))
    if not message.take(CUES["recipes"], among_names=is_saved):
        return None
    message.take(CUES["listed"], "end")
    message.take(CUES["list"], "start")
    while message.take(CUES["every"] | CUES["saved"]):
        pass
    return ShowRecipes() if message.is_spent else None


def _saving(message: Message) -> Task | None:
    if not take_opening(message, CUES["save"]):
        return None
    take_opening(message, CUES["new"])
    recipe = message.take(CUES["recipe"], "start", among_names=True)
    if recipe is None:
        return None
    rest = message.part(recipe.end)
    called = take_opening(rest, CUES["called"])
    if rest.is_spent and not called:
        return SaveRecipe()
    return SaveRecipe(name=message.text[(called or recipe).end :].strip(_AROUND_A_NAME))


def _about_one(verb: str, message: Message, store: RecipeStore) -> Task | None:
    """Reads "the NAME recipe …" or "recipe NAME …". Only "run" needs no such word."""
    is_said = bool(message.find(CUES["recipe"], among_names=True))
    if not (is_said or verb == "run"):
        return None
    found = _named(message, store)
    if found is None:
        # Where the data holds recipes of its own, the word is a name and is not taken.
        is_framed = message.take(CUES["recipe"], "start") or message.take(CUES["recipe"], "end")
        if not is_framed or message.is_spent or message.tokens()[0].has("by"):
            return None
        name = message.written()
    else:
        recipe, rest = found
        if verb in ("run", "use"):
            return RunRecipe(name=recipe.name, values=_arguments(rest, store.with_tasks(recipe)))
        rest.finish()
        name = recipe.name
    if verb == "add":
        return SaveRecipe(name=name, add=True)
    if verb == "delete":
        return DeleteRecipe(name=name)
    return ShowRecipes(name=name) if verb == "show" else RunRecipe(name=name)


def _named(message: Message, store: RecipeStore) -> tuple[SavedRecipe, Message] | None:
    """Returns the recipe with the longest name that opens the message, and the words after it."""
    held = store.for_person(message.wording.access.subject)
    words = [word for word in WORD.finditer(message.text) if message.part(*word.span()).written()]
    for first in words[:_MOST_OPENING_WORDS]:
        opening = message.part(end=first.start())
        opening.take(CUES["recipe"], among_names=True)
        opening.take(CUES["before_name"])
        if opening.written().strip(_AROUND_A_NAME):
            continue
        ends = {value_key(message.text[first.start() : word.end()]): word.end() for word in words}
        for recipe in sorted(held, key=lambda each: -len(each.spec.key)):
            if recipe.spec.key in ends and may_see(message.parser, recipe):
                rest = message.part(ends[recipe.spec.key])
                rest.take(CUES["recipe"], "start", among_names=True)
                return recipe, rest
    return None


def _arguments(message: Message, recipe: SavedRecipe) -> dict[str, Argument]:
    """Reads `name = value` pairs, and before them values and dates that each fit one parameter."""
    parameters, wording = recipe.spec.parameters, message.wording
    unclear = NotUnderstood(how_to_run(wording, recipe.spec))
    spelling = {name.lower(): name for name in parameters}
    pairs = [
        pair
        for pair in re.finditer(r"([A-Za-z0-9_]+|\w+?)\s*[=:]", message.text)
        if pair[1].lower() in spelling and message.part(*pair.span(1)).written()
    ]
    given: dict[str, Argument] = {}
    ends = [*(pair.start() for pair in pairs[1:]), len(message.text)]
    for pair, end in zip(pairs, ends, strict=False):
        name, part = spelling[pair[1].lower()], message.part(pair.end(), end)
        joining = part.take(CUES["between_values"], "end")
        text = message.text[pair.end() : joining.start if joining else end].strip(_AROUND_A_NAME)
        if parameters[name].kind == "period":
            period = part.take_period()
            if period is None or part.written().strip(_AROUND_A_NAME):
                raise unclear
            given[name] = period
        elif parameters[name].kind == "value" and text:
            given[name] = text
        elif NUMBER.fullmatch(text):
            given[name] = number_of(text)
        else:
            raise unclear

    loose = message.part(end=pairs[0].start()) if pairs else message
    found: list[tuple[list[str], Argument]] = []
    of_kind = {
        kind: [name for name, each in parameters.items() if each.kind == kind]
        for kind in ("period", "number", "value")
    }
    if (period := loose.take_period()) is not None:
        found.append((of_kind["period"], period))
    tokens, excluded = loose.tokens(search=True), left_out(recipe.spec)
    for token in tokens:
        if token.kind == "number" and NUMBER.fullmatch(token.text):
            found.append((of_kind["number"], number_of(token.text)))
        elif token.kind == "value":
            fields = {value.field for value in token.values}
            fitting = [
                name
                for name in of_kind["value"]
                if any(field in fields for field, _ in recipe.reach.defaults.get(name, ()))
                # "For web" must not fill the place of what a step leaves out, nor the reverse.
                and (name in excluded) == tokens.before(token).has("not")
            ]
            found.append((fitting, token.text))
        elif token.has("not") and tokens.after(token).kind == "value":
            continue
        elif not token.has("filler", "prep", "with", "and", "only"):
            raise unclear
    for fitting, argument in found:
        open_names = [name for name in fitting if name not in given]
        if len(open_names) != 1:
            raise unclear
        given[open_names[0]] = argument
    return given
