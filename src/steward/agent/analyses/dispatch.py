"""Finds the analysis that a message asks for."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.tasks.answer import Answer
from steward.core.documents import parse_yaml, read_text

# What a model may run: these store nothing and send nothing.
RECIPES = (
    "attribution",
    "anomaly",
    "forecast",
    "funnel",
    "cohort",
    "tiers",
    "drivers",
    "experiment",
)


@cache
def _files() -> dict[str, Any]:
    return {name: parse_yaml(read_text(path), str(path)) for name, path in _paths().items()}


@cache
def _paths() -> dict[str, Path]:
    names = {"investigation": "deep", "passages": "prose"}
    paths = Path(__file__).parents[1].rglob("phrasings.yaml")
    return {
        names.get(path.parent.name, path.parent.name): path
        for path in paths
        if path.with_name("answer.py").exists()
    }


@cache
def _phrasings() -> list[tuple[str, str, re.Pattern[str]]]:
    """Each file has an `order`, lowest tried first, and `patterns` by the request they make."""
    files = _files()
    return [
        (name, request, re.compile(pattern, re.IGNORECASE | re.DOTALL))
        for name in sorted(files, key=lambda name: (files[name]["order"], name))
        for request, patterns in files[name]["patterns"].items()
        for pattern in patterns
    ]


def requests_in(text: str) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The analysis, the request and the named parts of each phrasing that fits the whole text."""
    for name, request, pattern in _phrasings():
        if found := pattern.fullmatch(text.rstrip("?.!。 ")):
            yield (
                name,
                request,
                {key: (part or "").strip() for key, part in found.groupdict().items()},
            )


def is_request(text: str, ongoing: str) -> bool:
    """Of talk that does not mention Steward. A file lists the requests that could be mere talk."""
    return any(
        request not in _files()[name].get("need_mention", ())
        and (name == ongoing or request not in _files()[name].get("need_thread", ()))
        for name, request, _ in requests_in(text)
    )


def analyse(
    inquiry: Inquiry, ongoing: str, skipping: Collection[str] = (), only: Collection[str] = ()
) -> tuple[str, Answer] | None:
    """`ongoing` is the analysis whose state the inquiry holds. Either function may return None."""
    follow_up = getattr(_module(ongoing), "follow_up", None) if inquiry.state else None
    if follow_up and (answer := follow_up(inquiry)):
        return ongoing, answer
    inquiry.state = {}
    for name, request, parts in requests_in(inquiry.text):
        is_allowed = name not in skipping and (name in only or not only)
        if is_allowed and (answer := _module(name).answer(inquiry, request, parts)):
            return name, answer
    return None


def _module(name: str) -> ModuleType:
    folder = _paths()[name].parent.relative_to(Path(__file__).parents[1])
    return import_module(".".join(["steward.agent", *folder.parts, "answer"]))
