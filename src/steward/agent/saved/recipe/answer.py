"""Saves, lists, shows, runs and deletes recipes."""

import re

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.segments import QUOTES
from steward.agent.reference.glossary.topic import names_data
from steward.agent.saved.recipe.running import run_recipe
from steward.agent.saved.recipe.saving import propose, with_last_answer
from steward.agent.saved.recipe.spec import LONGEST_NAME, NUMBER, SLOT
from steward.agent.saved.recipe.store import SavedRecipe
from steward.agent.saved.recipe.visible import cite, defaults, may_see, visible_recipes
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined
from steward.catalog.words import WORD, value_key

MAX_LISTED = 20
_LEAD = re.compile(r"[\s,:;\uff0c\uff1a'\"”」]*(?:(?:with|where|for)\b)?\s*", re.IGNORECASE)
_SAVED = re.compile(r"\b(saved|shared|my|run)\b|我", re.IGNORECASE)
_TRIMMED = QUOTES + " ,;:\uff0c\u3001"


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    queries, name = inquiry.queries, parts.get("name", "").strip(_TRIMMED)
    wording = queries.wording
    # The data may hold recipes of its own.
    is_data = request not in ("save", "add", "maybe") and names_data(
        queries.scope, "recipe", "配方"
    )
    if request == "list":
        return None if is_data and not _SAVED.search(inquiry.text) else _listing(inquiry)
    if request in ("save", "add", "delete") and queries.scope.question.rerun:
        raise Declined("rerun", wording.say("recipe_not_again"))
    if request == "save":
        return _save(inquiry, name, None)
    found = _find(inquiry, name)
    if found is None:
        if request == "maybe" or is_data:
            return None
        names = [each.name for each in _cited(inquiry)]
        questions = {other: wording.say("recipe_run", name=other) for other in names}
        raise AskBack(
            wording.say("recipe_unknown"), questions=questions if request == "run" else {}
        )
    recipe, rest = found
    cite(inquiry.parser, recipe)
    if request in ("run", "maybe"):
        return _run(inquiry, recipe, rest)
    if rest:
        raise AskBack(wording.say("recipe_unknown"))
    if request == "show":
        return _shown(inquiry, recipe)
    if recipe.owner != queries.access.subject:
        raise Declined("not_owner", wording.say("recipe_not_yours"))
    if request == "add":
        return _save(inquiry, name, recipe)
    inquiry.is_command, inquiry.intent = True, inquiry.last
    inquiry.stores.recipes.delete(recipe.id, queries.entry())
    return wording.answer(wording.say("recipe_deleted", name=recipe.name))


def _save(inquiry: Inquiry, name: str, earlier: SavedRecipe | None) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    if len(name) > LONGEST_NAME or (name and not value_key(name)):
        raise AskBack(wording.say("recipe_bad_name", limit=LONGEST_NAME))
    recipe = with_last_answer(inquiry, name or "recipe", earlier and earlier.spec)
    if not (name or earlier):
        pieces = SLOT.split([*recipe.steps[0].ask, inquiry.before.logged][0])[::2]
        name = " ".join(" ".join(_without_loose_end(inquiry, each) for each in pieces).split())
        recipe = recipe.model_copy(update={"name": name[:LONGEST_NAME] or recipe.name})
    held = inquiry.stores.recipes.for_person(queries.access.subject)
    own = (each.spec for each in held if each.owner == queries.access.subject)
    if not earlier and any(spec.key == recipe.key and spec != recipe for spec in own):
        text = wording.say("recipe_taken", name=recipe.name)
        wording.choices.pick("replace", text, {wording.say("recipe_replace"): 1}, confirm=True)
    number, inquiry.is_command = propose(inquiry, recipe, is_of_last=True), True
    slots = wording.listed(recipe.parameters)
    lines = [
        wording.say("recipe_saved", name=recipe.name, id=number, steps=len(recipe.steps)),
        wording.say("recipe_takes", slots=slots) if slots else "",
        wording.say("recipe_is_sql") if recipe.steps[-1].sql else "",
    ]
    run = wording.say("recipe_run", name=recipe.name)
    return wording.answer(wording.say("gap").join(filter(None, lines)), suggestions=(run,))


def _without_loose_end(inquiry: Inquiry, text: str) -> str:
    """The words before a value, less the "in" or "for" that led to it."""
    tokens = inquiry.parser.tokens(text, search=False)
    return text[: max((token.end for token in tokens if token.kind != "word"), default=0)]


def _run(inquiry: Inquiry, recipe: SavedRecipe, rest: str) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    values = defaults(inquiry.parser, recipe) | _given(inquiry, recipe, rest)
    if missing := [name for name in recipe.spec.parameters if name not in values]:
        names = wording.listed(missing)
        raise AskBack(wording.say("recipe_needs", names=names, name=recipe.name, first=missing[0]))
    is_shared = recipe.status == "shared"
    found = run_recipe(inquiry, recipe.spec, values, "verified" if is_shared else "own_sql")
    wording.note("recipe_reviewed" if is_shared else "recipe_unreviewed", id=recipe.id)
    if queries.scope.question.trial is None:
        inquiry.stores.recipes.count_use(recipe.id)
    return found


def _given(inquiry: Inquiry, recipe: SavedRecipe, text: str) -> dict[str, str]:
    """From `name = value` pairs, or from values and dates that each fit just one parameter."""
    queries, parameters = inquiry.queries, recipe.spec.parameters
    names = "|".join(map(re.escape, parameters)) or "(?!)"
    loose, *pairs = re.split(rf"(?:\band )?(?<![A-Za-z0-9_])({names})\s*[=:]\s*", text, flags=re.I)
    spelling = {name.lower(): name for name in parameters}
    given = {
        spelling[name.lower()]: value.strip(_TRIMMED)
        for name, value in zip(pairs[::2], pairs[1::2], strict=True)
    }
    unclear = AskBack(
        queries.wording.say("recipe_how", slots=", ".join(f"{name} = …" for name in parameters))
        if parameters
        else queries.wording.say("recipe_takes_none")
    )
    for token in inquiry.parser.tokens(loose) if loose.strip(_TRIMMED) else ():
        if token.has("filler", "prep", "article", "and", "only"):
            continue
        kind = {"date": "period"}.get(token.kind, token.kind)
        fields = {value.field for value in token.values}
        fitting = [
            name
            for name, each in parameters.items()
            if each.kind == kind and name not in given
            if kind != "value"
            or fields & {field for field, _ in recipe.reach.defaults.get(name, ())}
        ]
        if len(fitting) != 1:
            raise unclear
        given[fitting[0]] = token.text
    for name, value in given.items():
        if not value or (parameters[name].kind == "number" and not NUMBER.fullmatch(value)):
            raise unclear
    return given


def _find(inquiry: Inquiry, text: str) -> tuple[SavedRecipe, str] | None:
    """The recipe with the longest name that starts the text, and what follows that name."""
    ends = {value_key(text[: word.end()]): word.end() for word in WORD.finditer(text[:200])}
    held = inquiry.stores.recipes.for_person(inquiry.queries.access.subject)
    for recipe in sorted(held, key=lambda each: -len(each.spec.key)):
        if recipe.spec.key in ends and may_see(inquiry.parser, recipe):
            rest = text[ends[recipe.spec.key] :]
            return recipe, _LEAD.sub("", re.sub(r"^\W*(recipe\b|配方)", "", rest), count=1)
    return None


def _cited(inquiry: Inquiry) -> list[SavedRecipe]:
    found = visible_recipes(inquiry.parser, inquiry.stores.recipes)[:MAX_LISTED]
    for recipe in found:
        cite(inquiry.parser, recipe)
    return found


def _listing(inquiry: Inquiry) -> Answer:
    queries, found = inquiry.queries, _cited(inquiry)
    wording = queries.wording
    inquiry.is_command, inquiry.intent = True, inquiry.last
    return wording.answer(
        "\n".join(_line(inquiry, each) for each in found) or wording.say("recipe_none"),
        suggestions=tuple(wording.say("recipe_run", name=each.name) for each in found[:3]),
        personal=any(each.status != "shared" for each in found),
    )


def _line(inquiry: Inquiry, recipe: SavedRecipe) -> str:
    say = inquiry.queries.wording.say
    line = say(
        "recipe_line", name=recipe.name, status=say(f"recipe_{recipe.status}"), uses=recipe.uses
    )
    return f"{line} {recipe.spec.description}".strip()


def _shown(inquiry: Inquiry, recipe: SavedRecipe) -> Answer:
    queries, steps = inquiry.queries, enumerate(recipe.spec.steps, 1)
    wording = queries.wording
    inquiry.is_command, inquiry.intent = True, inquiry.last
    lines = [_line(inquiry, recipe)]
    lines += (f"{n}. {'; '.join(step.ask) or wording.say('recipe_a_query')}" for n, step in steps)
    if slots := wording.listed(recipe.spec.parameters):
        lines.append(wording.say("recipe_takes", slots=slots))
    return wording.answer("\n".join(lines), personal=recipe.status != "shared")
