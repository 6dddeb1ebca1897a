"""Runs a recipe's steps as the asker."""

from collections.abc import Mapping

from sqlglot import exp

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.query.answer import answer_intent
from steward.agent.memory.templates import parts_of
from steward.agent.present.table_answer import answer_sql
from steward.agent.review.statement import Statement
from steward.agent.review.values import check_masked
from steward.agent.saved.recipe.checks import failures
from steward.agent.saved.recipe.spec import SLOT, Recipe, Step
from steward.agent.saved.replay import replay
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.answer import Answer, Basis
from steward.agent.tasks.asking import AskBack, Declined

_WEAKEST_FIRST: tuple[Basis, ...] = ("own_sql", "verified", "none", "catalog", "certified")


def run_recipe(
    inquiry: Inquiry, recipe: Recipe, values: Mapping[str, str], sql_is: Basis
) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    answers: list[Answer] = []
    lines, failed = [], []
    for number, step in enumerate(recipe.steps, 1):
        if step.sql:
            answers.append(_query(inquiry, _bound(inquiry, recipe, step.sql, values), sql_is))
        else:
            answers.append(_question(inquiry, recipe, step, values))
        lines.append(f"{number}. {answers[-1].text}" if recipe.steps[1:] else answers[-1].text)
        if problems := wording.listed(failures(wording, step.check, answers)):
            failed.append(wording.say("recipe_failed", step=number, problems=problems))
    given = wording.listed(f"{name} = {value}" for name, value in values.items())
    title = wording.say("recipe_ran_with" if given else "recipe_ran", name=recipe.name, given=given)
    bases = {answer.basis for answer in answers}
    return answers[0].model_copy(
        update={
            "text": "\n".join([*failed, title, *lines]),
            "evidence": tuple(each for answer in answers for each in answer.evidence),
            "files": tuple(each for answer in answers for each in answer.files),
            "steps": tuple(each for answer in answers for each in answer.steps),
            "basis": next((basis for basis in _WEAKEST_FIRST if basis in bases), "none"),
            "route": "workflow",
            "suggestions": (),
            "personal": any(answer.personal for answer in answers),
        }
    )


def filled(text: str, values: Mapping[str, str]) -> str:
    return SLOT.sub(lambda slot: values[slot[1]], text)


def _question(inquiry: Inquiry, recipe: Recipe, step: Step, values: Mapping[str, str]) -> Answer:
    messages = tuple(filled(text, values) for text in step.ask)
    question = SavedQuestion(messages=messages, chosen=step.choices, language=recipe.language)
    found = replay(inquiry, question)
    if isinstance(found, Answer):
        return found
    inquiry.intent = found
    return answer_intent(inquiry.queries, inquiry.prepared(found))


def _query(inquiry: Inquiry, statement: Statement, basis: Basis) -> Answer:
    queries, inquiry.intent = inquiry.queries, None
    result = queries.run(statement.tree.sql(queries.view.dialect, comments=False), "sql")
    if any(check_masked(statement, result)):
        raise Declined("masked", queries.wording.say("recipe_masked"))
    return answer_sql(queries, result, basis)


def _bound(inquiry: Inquiry, recipe: Recipe, sql: str, values: Mapping[str, str]) -> Statement:
    """Each `:name` becomes a literal. A period gives its days `:name_start` and `:name_end`."""
    queries, literals = inquiry.queries, {}
    wording = queries.wording
    for name, value in values.items():
        kind = recipe.parameters[name].kind
        if kind != "period":
            literals[name] = exp.Literal.number(value) if kind == "number" else exp.convert(value)
        elif f":{name}_" in sql:
            parts = parts_of(inquiry.parser, value)
            if not (parts and parts.period and set(parts.wording) == {"<period>"}):
                raise AskBack(wording.say("recipe_bad_period", name=name))
            literals[f"{name}_start"] = exp.convert(parts.period.start)
            literals[f"{name}_end"] = exp.convert(parts.period.end)
    if (statement := Statement.parsed(sql, queries.view)) is None:
        raise AskBack(wording.say("recipe_bad_sql"))
    for slot in list(statement.tree.find_all(exp.Placeholder)):
        if slot.name not in literals:
            raise AskBack(wording.say("recipe_no_parameter", name=slot.name))
        slot.replace(literals[slot.name].copy())
    return statement
