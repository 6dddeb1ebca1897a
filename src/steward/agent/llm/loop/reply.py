"""The answer for a result that a model named."""

from steward.agent.llm.loop.results import Found
from steward.agent.llm.loop.tools import Tools
from steward.agent.present.table_answer import answer_sql
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.catalog.words import spoken, value_key


def answer_found(tools: Tools, found: Found, prose: str, *steps: str) -> Answer:
    queries = tools.queries
    wording = queries.wording
    cite_names(tools, f"{found.sql} {prose}")
    doubts = [wording.say(f"doubt_{f.check}") for f in found.findings if f.is_doubt]
    if found.quoted:
        wording.notices.insert(0, wording.say("prose_by_model"))
        return found.quoted
    if found.result is None:
        assert found.recipe
        wording.notices += [*doubts, wording.say("model_read"), *found.notices]
        return found.recipe.model_copy(update={"route": "agent", "basis": "model_intent"})
    wording.notices[:0] = [wording.say("model_wrote"), *doubts]
    answer = answer_sql(queries, found.result, "model_sql", prose)
    return answer.model_copy(update={"steps": (*_checks(queries), *answer.steps, *steps)})


def _checks(queries: Queries) -> list[str]:
    steps = (step for step in queries.tracer.trace.steps if step.kind == "check" and step.attempt)
    found = dict.fromkeys((step.attempt, spoken(step.name)) for step in steps)
    return [
        queries.wording.say("step_sent_back", attempt=number, check=check)
        for number, check in found
    ]


def cite_names(tools: Tools, text: str) -> None:
    """A model's words can give away a name that it was told of, so the audience rule must know."""
    said = f" {value_key(text)} "
    for table in tools.briefing.told_of:
        columns = [c.name for c in table.columns if f" {value_key(c.name)} " in said]
        if f" {value_key(table.path[-1])} " in said:
            tools.queries.wording.cite(table.name, columns)
        else:
            known = {name for names in tools.queries.wording.sources().values() for name in names}
            if unplaced := [name for name in columns if name not in known]:
                tools.queries.wording.cite(table.name, unplaced)
