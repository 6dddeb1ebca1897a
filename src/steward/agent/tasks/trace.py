"""What happened on the way to an answer, as structured steps. It holds no model's reasoning."""

import time
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from steward.core.model import Usage

# context: what the model was told of. intent: how the question was read. prompt: one model call.
# call: the tool that it chose. query: a statement and its result's shape. check: a finding in code.
Kind = Literal["context", "intent", "prompt", "call", "query", "check", "vote"]


class Step(BaseModel):
    kind: Kind
    name: str
    ok: bool = True
    attempt: int = 0  # of the tool loop, from 1; 0 outside it
    at: float = 0  # seconds since the question came
    detail: dict[str, Any] = {}  # JSON, with placeholders for the question's personal data


class Trace(BaseModel):
    """Prompts may quote rows, so it is stored sealed with its answer, and is as private."""

    # A reply answers a clarifying question. Thumbs, corrections and digests are `other`.
    message: Literal["question", "reply", "other"] = "other"
    steps: list[Step] = []
    memories: list[int] = []  # that were applied
    learned: list[int] = []
    usage: Usage = Usage()
    seconds: float = 0
    today: date | None = None
    model: str = ""
    prompt_version: str = ""
    catalog_version: int = 0
    policy_version: int = 0


class Tracer:
    def __init__(self) -> None:
        self.trace = Trace()
        self.attempt = 0
        self.model_calls = 0
        self.lessons_used: list[int] = []
        self._started = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def add(self, kind: Kind, name: str, /, ok: bool = True, **detail: Any) -> None:
        at = round(self.seconds, 3)
        step = Step(kind=kind, name=name, ok=ok, attempt=self.attempt, at=at, detail=detail)
        self.trace.steps.append(step)
