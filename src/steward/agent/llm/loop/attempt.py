"""One conversation with the model, from the question to a result that it names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sqlglot import exp

from steward.agent.llm.documents_tool import ProseTool
from steward.agent.llm.loop.calls import AskUser, Move, Prose, Recipe, Schema, Sql, WriteAnswer
from steward.agent.llm.loop.results import Found, Results
from steward.agent.llm.loop.tools import Tools
from steward.agent.llm.session import ModelSession
from steward.agent.review.numbers import ungrounded
from steward.agent.review.statement import Statement
from steward.agent.tasks.thread import Earlier
from steward.catalog.search.text import keywords
from steward.core.model import BadModelReply, Message
from steward.policy.documents.readers import names_rows

LONGEST_PROSE = 500
MAX_STALLS = 2  # calls that were turned down
MAX_FAILURES = 3  # queries that did not run; by then a fresh start does better than a repair
_OF_WORDING = ("malformed", "ungrounded", "echoed")  # these cast no doubt on the result
_LINK = re.compile(r"://|\bwww\.", re.IGNORECASE)


class Outcome(NamedTuple):
    found: Found | None = None
    prose: str = ""  # checked, or empty
    asked: AskUser | None = None
    is_clean: bool = False  # no check failed on the way


class Attempt:
    def __init__(self, model: ModelSession, tools: Tools, earlier: Sequence[Earlier]) -> None:
        self._model, self._tools, self._queries = model, tools, tools.queries
        self._results = Results(tools.queries.scope, earlier)
        self._calls: set[str] = set()
        self._stalls = 0
        self._reworded: Found | None = None  # the result whose text was sent back
        self._first_step = len(tools.queries.tracer.trace.steps)

    def run(self, opening: Sequence[Message]) -> Outcome:
        messages, failures = list(opening), self._tools.failures
        for _ in range(self._model.settings.budget.steps):
            try:
                move = self._model.complete(messages, Move)
            except BadModelReply:
                return Outcome()
            arguments = move.call.model_dump(exclude={"tool"})
            self._queries.tracer.add("call", move.call.tool, plan=move.plan, **arguments)
            reply = self._made(move)
            if isinstance(reply, Outcome):
                return reply
            if self._stalls >= MAX_STALLS or self._tools.failures - failures >= MAX_FAILURES:
                return Outcome()
            messages += [
                {"role": "assistant", "content": move.model_dump_json()},
                {"role": "user", "content": reply},
            ]
        self._queries.tracer.add("check", "out_of_steps", ok=False)
        return Outcome()

    def _made(self, move: Move) -> Outcome | str:
        call, key = move.call, " ".join(move.call.model_dump_json().split())
        if isinstance(call, WriteAnswer):
            return self._answered(call)
        if key in self._calls:
            self._queries.tracer.add("check", "repeated", ok=False, message="The same call again.")
            return Outcome()  # a model that is stuck stays stuck, and a fresh attempt costs less
        self._calls.add(key)
        match call:
            case Sql() if names_rows(call.sql):  # it must not pass its own off as a document's
                return self._stalled("forged", "Read a document's rows by their result's name.")
            case Prose():
                told = ProseTool(self._queries, self._model, self._results).run(move.plan, call)
                self._results.known.append(told)
                return told
            case Sql():
                return self._tools.sql(move.plan, call.sql, self._results)
            case Schema():
                return self._tools.schema(call.words)
            case Recipe():
                return self._tools.recipe(move.plan, call.question, self._results)
        if set(keywords(call.question)) == set(keywords(self._queries.request.question)):
            return self._stalled("echoed", "That is the person's own question. Answer it.")
        if faults := prose_faults(" ".join([call.question, *call.options]), self._said()):
            return self._stalled("ungrounded", f"Ask without {faults}.")
        return Outcome(asked=call)

    def _answered(self, call: WriteAnswer) -> Outcome | str:
        if not call.result.strip():
            return Outcome(self._reworded)  # only its text was faulted, so it still goes to a vote
        found = self._results.named(call.result)
        if found is None:
            names = ", ".join(self._results.found) or "none yet, so run a query first"
            return self._stalled("no_such_result", f"The results of this question are: {names}.")
        if found.quoted:
            return Outcome(found, is_clean=True)
        if problem := next((f for f in found.findings if not f.is_doubt), None):
            return self._stalled("unchecked", f"That result cannot be shown. {problem.message}")
        steps = self._queries.tracer.trace.steps[self._first_step :]
        is_clean = all(step.ok or step.name in _OF_WORDING for step in steps)
        faults = prose_faults(call.text, self._grounds(found))
        if faults:
            self._queries.tracer.add("check", "ungrounded", ok=False, message=faults)
        if faults and not self._reworded:
            self._reworded = found
            return (
                f"Your text has {faults}, which the result's cells do not. "
                "Call write_answer with the same result and a corrected text."
            )
        return Outcome(found, "" if faults else " ".join(call.text.split()), is_clean=is_clean)

    def _stalled(self, check: str, message: str) -> str:
        self._stalls += 1
        self._queries.tracer.add("check", check, ok=False, message=message)
        return message

    def _said(self) -> list[object]:
        return [self._queries.request.question]

    def _grounds(self, found: Found) -> list[object]:
        """The cells, their count, the period, and what the query took from the question."""
        evidence, period = found.evidence, self._tools.demands.period
        grounds: list[object] = [cell for row in evidence.rows for cell in row]
        # A total is one row, and "1" must not pass for its figure.
        grounds += [] if evidence.truncated or len(evidence.rows) == 1 else [len(evidence.rows)]
        grounds += [str(period.start), str(period.end)] if period else []
        statement = Statement.parsed(found.sql, self._queries.view)
        literals = statement.tree.find_all(exp.Literal) if statement else ()
        return grounds + [n.name for n in literals if n.name in self._queries.request.question]


def prose_faults(text: str, grounds: Sequence[object]) -> str:
    """What keeps a model's words from being shown; empty if nothing does."""
    if len(text) > LONGEST_PROSE:
        return "so much text"
    return "a link" if _LINK.search(text) else ", ".join(ungrounded(text, grounds))
