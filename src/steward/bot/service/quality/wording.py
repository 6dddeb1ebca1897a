"""Traces, measures and comparisons in words, for the terminal and the console alike."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from steward.agent.tasks.trace import Step
from steward.bot.service.plain import plain

CLASSES = {
    "intent": "It measured or grouped by something else, or misread a word or date",
    "definition": "A filter was missing or added",
    "retrieval": "A table, column or value was not found",
    "planning": "A wrong join, or steps that led nowhere",
    "execution": "A query or the model failed",
    "thin_evidence": "No rows, an invented figure, or attempts that disagreed",
    "should_have_asked": "It answered where a case expects a question",
    "unsorted": "It was marked wrong, and nothing shows why",
}
_STEPS = {
    ("intent", "vocabulary"): "Read the question by the catalog's words",
    ("intent", "model"): "Read the question with the model",
    ("intent", "analysis"): "Chose an analysis",
    ("intent", "verified"): "Reused a verified answer",
    ("query", "metrics"): "Ran compiled SQL",
    ("query", "sql"): "Ran written SQL",
}
_KINDS = {
    "context": "Gathered {} for the model",
    "intent": "Read the question: {}",
    "prompt": "Asked the model",
    "call": "The model chose: {}",
    "check": "A check found: {}",
    "vote": "Compared the attempts",
}


def step_title(step: Step) -> str:
    """It names no data."""
    title = _STEPS.get((step.kind, step.name))
    title = title or _KINDS.get(step.kind, "{}").format(step.name.replace("_", " "))
    return f"Attempt {step.attempt}: {title}" if step.attempt else title


def step_facts(step: Step) -> Iterator[tuple[str, str]]:
    """Without the prompt's messages."""
    facts = step.detail
    with suppress(KeyError, ValueError, TypeError):  # a placeholder may have broken its JSON
        facts = facts | {"intent": None} | json.loads(facts["intent"])
    for name, value in facts.items():
        if name != "messages" and (text := plain(value)):
            yield name.replace("_", " "), text


def comparison_lines(changes: dict[str, dict[str, list[Any]]]) -> Iterator[str]:
    for section, changed in changes.items():
        if changed:
            yield f"{section.capitalize()}:"
        for name, values in changed.items():
            was, now = (figure(value, is_share=section == "measures") for value in values)
            yield f"  {name}: {was} -> {now}"


def figure(value: Any, is_share: bool = False) -> str:
    return "none" if value is None else f"{value * 100:.4g}%" if is_share else str(value)
