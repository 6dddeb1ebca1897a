"""What an analysis is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from steward.agent.llm.session import ModelSession
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.saved.stores import Stores
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.thread import Context


@dataclass
class Inquiry:
    queries: Queries
    parser: Parser
    text: str
    last: Intent | None  # of the question before, in this thread
    # Runs the checks on an intent and applies the asker's memory. Every intent goes through it.
    prepared: Callable[[Intent], Intent]
    model: ModelSession | None
    stores: Stores
    before: Context  # the thread as it was before this message
    # JSON that this analysis left in the thread. What it holds afterwards is kept for the next
    # message, which then goes to the analysis's `follow_up` first.
    state: dict[str, Any] = field(default_factory=dict)
    intent: Intent | None = None  # set it, so that "by region" can follow the analysis
    is_command: bool = False  # set it if the message changed what is stored, so it is never redone
