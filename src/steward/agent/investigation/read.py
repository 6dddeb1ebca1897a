"""Reads a request for an investigation, and the replies to a plan that is waiting."""

from collections.abc import Collection

from steward.agent.analyses.attribution.analysis import CUES as WHY_CUES
from steward.agent.analyses.attribution.analysis import (
    field_named,
    is_list_of_names,
    read_change,
    read_change_edit,
)
from steward.agent.analyses.attribution.dimensions import usable_dimensions
from steward.agent.analyses.words import is_blank
from steward.agent.investigation.plan import (
    MAX_RELATED,
    Investigate,
    OptionalStep,
    offered_steps,
    related_measures,
)
from steward.agent.language import ATOM, function_words, meanings
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.message import Message
from steward.agent.queries.dates import intent_of
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.task import Last
from steward.catalog.words import fold

CUES = Cues(__file__)


def read_investigation(message: Message, last: Last, has_model: bool) -> Investigate | None:
    if isinstance(last.task, Investigate) and last.task.decision is None:
        if replied := _reply_to(message, last.task, has_model):
            return replied
    elif _is_about_a_plan(message):
        raise AskBack(message.wording.say("deep_no_plan"))
    opening, advice = (
        message.take(CUES["investigate"], "start"),
        message.take(CUES["advice"], "end"),
    )
    if not (opening or advice):
        return None
    message.take(WHY_CUES["why"] | WHY_CUES["happened"])
    change = read_change(message, last.query)
    return Investigate(query=change.query, premise=change.premise)


def _reply_to(message: Message, plan: Investigate, has_model: bool) -> Investigate | None:
    """Returns the plan as decided or edited, or None if the message begins something else."""
    if _says_only(message, CUES["run"] | CUES["run_plan"]):
        return plan.model_copy(update={"decision": "run"})
    if _says_only(message, CUES["cancel"] | CUES["cancel_plan"]):
        return plan.model_copy(update={"decision": "cancel"})
    rest = message.copy()
    is_removal = bool(rest.take(CUES["remove"], "start"))
    if is_removal or rest.take(CUES["add"], "start"):
        if numbers := _step_numbers(rest):
            return _with_steps(message, plan, numbers, is_removal, has_model)
        if is_list_of_names(rest):
            return _with_names(rest, plan, is_removal)
    return _with_query(message, plan)


def _is_about_a_plan(message: Message) -> bool:
    if _says_only(message, CUES["run_plan"] | CUES["cancel_plan"]):
        return True
    rest = message.copy()
    if not rest.take(CUES["remove"] | CUES["add"], "start"):
        return False
    return _words(rest.written())[:1] in CUES["step"] and bool(_step_numbers(rest))


def _says_only(message: Message, phrases: Collection[Phrase]) -> bool:
    """Whether the message is made of these phrases, as "yes, run it" is."""
    if _words(message.text) in phrases:
        return True
    rest = message.copy()
    if not rest.take(phrases):
        return False
    rest.take(phrases)
    return is_blank(rest)


def _step_numbers(message: Message) -> list[int]:
    """Returns the numbers of "steps 2 and 5", or none if there are any other words."""
    numbers = []
    for word in _words(message.written()):
        if word.isdecimal() or word in meanings("numbers"):
            numbers.append(int(meanings("numbers").get(word, word)))
        elif (word,) not in CUES["step"] and "and" not in function_words().get(word, ()):
            return []
    return numbers


def _words(text: str) -> Phrase:
    """For a reply whose words count even where the catalog has them too, as "yes" or "step"."""
    return tuple(ATOM.findall(fold(text)))


def _with_steps(
    message: Message, plan: Investigate, numbers: list[int], is_removal: bool, has_model: bool
) -> Investigate:
    offered = offered_steps(message.wording, plan, has_model)
    skipped = set(plan.skipped)
    for number in numbers:
        step = offered[number - 1] if 1 <= number <= len(offered) else "data"
        if step == "data":
            raise AskBack(message.wording.say("deep_no_such_step", last=len(offered)))
        skipped = skipped | {step} if is_removal else skipped - {step}
    return plan.model_copy(update={"skipped": tuple(sorted(skipped))})


def _with_names(message: Message, plan: Investigate, is_removal: bool) -> Investigate:
    """Adds or removes dimensions to search, and metrics to check."""
    wording = message.wording
    groups, related = list(plan.query.groups), list(plan.related or ())
    changed: set[OptionalStep] = set()
    for token in message.tokens().of_kind("name"):
        if metric := next((term.name for term in token.terms if term.kind == "metric"), None):
            related = [each for each in related if each.metric != metric]
            related += [] if is_removal else [Measure(metric=metric)]
            changed.add("related")
        else:
            field = field_named(message, token, plan.query)
            groups = [each for each in groups if not wording.definitions.same(each, field)]
            groups += [] if is_removal else [field]
            changed.add("segments")
    if len(related) > MAX_RELATED:
        raise AskBack(wording.say("deep_too_many_metrics", limit=MAX_RELATED))
    skipped = set(plan.skipped) if is_removal else set(plan.skipped) - changed
    if plan.query.groups and not groups:  # no groups would mean every dimension
        skipped.add("segments")
    query = plan.query.model_copy(update={"groups": tuple(groups)})
    update = {"query": query, "related": tuple(related), "skipped": tuple(sorted(skipped))}
    return plan.model_copy(update=update)


def _with_query(message: Message, plan: Investigate) -> Investigate | None:
    """Reads another period, measure or filter, and keeps what still fits of the rest."""
    wording = message.wording
    query = read_change_edit(message, plan.query.model_copy(update={"groups": ()}))
    if query is None:
        return None
    intent = intent_of(wording, query)
    groups = query.groups or tuple(usable_dimensions(wording, intent, list(plan.query.groups)))
    possible = related_measures(wording, intent)
    return Investigate(
        query=query.model_copy(update={"groups": groups}),
        premise=plan.premise if query.measures == plan.query.measures else None,
        related=tuple(each for each in plan.related or () if each in possible),
        skipped=plan.skipped,
    )
