"""Carries out an agent's call as its person, and decides whether the reply may leave."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from threading import Event

import sqlalchemy as sa
import structlog

from steward.agent.llm.loop.manual import as_in_manual
from steward.agent.memory.tasks import Correction, Definition
from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Task
from steward.agent.turn.handlers import READ_ONLY_TASKS
from steward.audit.log import AuditUnavailable
from steward.bot.service.agents import budget, calls
from steward.bot.service.agents.caller import SURFACES, Caller
from steward.bot.service.agents.paging import first_reply, later_reply
from steward.bot.service.agents.replies import CatalogEntry, CatalogReply, DataReply, Reply
from steward.bot.service.conversations import Conversations
from steward.bot.service.phrases import phrase
from steward.bot.service.turns import Turn
from steward.core.errors import ConfigError, StewardError
from steward.policy.request import Refused

log = structlog.get_logger(__name__)

_FEEDBACK_TASKS: tuple[type[Task], ...] = (*READ_ONLY_TASKS, Correction, Definition)
# These are not in a task's schema, but a result's `task` has them, and it must run again.
_FIELDS_OF_RESULTS = ("choices", "chart", "id")


class Tools:
    def __init__(self, conversations: Conversations) -> None:
        self._conversations, self._project = conversations, conversations.project

    def call(
        self, caller: Caller, call: calls.Call, cancel: Event, progress: Callable[[str], None]
    ) -> Reply:
        """Carries out the call and returns its reply, which may be a refusal or a failure."""
        question = Question(
            "",
            caller.person,
            caller.surface,
            caller.operator,
            today=caller.today,
            cancel=cancel,
            progress=progress,
            client=caller.client,
            allowed_tasks=READ_ONLY_TASKS,
        )
        try:
            if caller.is_local:  # over HTTP, the gate has done so
                self._conversations.refresh()
            return self._reply(caller, call, question)
        except Refused as refusal:  # of a stored or finished answer, so no turn has recorded it
            with suppress(AuditUnavailable):
                self._project.audit.append(caller.refusal(refusal.rule, str(refusal)))
            return call.reply(status="refused", text=str(refusal))
        except StewardError as error:
            return call.reply(status="failed", text=str(error))
        except sa.exc.SQLAlchemyError as error:
            log.error("agent_call_failed", error=type(error).__name__)
            return call.reply(
                status="failed", text="The state database does not answer. Try again."
            )

    def _reply(self, caller: Caller, call: calls.Call, question: Question) -> Reply:
        analyst = self._project.analyst
        match call:
            case calls.Search():
                return _catalog_reply(analyst.search(replace(question, text=call.words)))
            case calls.Describe():
                return _catalog_reply(analyst.describe(replace(question, text=call.name)))
            case calls.Rows():
                answer_id, table, start = call.page.split("/")
                turn = self._own_turn(caller, answer_id)
                reply = later_reply(self._reopened(turn), int(table), int(start))
            case _:
                turn = self._take_turn(caller, call, question)
                if question.cancel and question.cancel.is_set():  # nobody gets it, or pays for it
                    raise StewardError("Cancelled.")
                with_chart = isinstance(call, calls.CallWithChart) and call.chart
                reply = first_reply(self._still_permitted(turn), with_chart=with_chart)
        reply.next_step = _next_step(call, reply)
        if isinstance(call, calls.Feedback) and not reply.evidence:  # it costs no rows to say so
            return reply
        # With no budget to keep, the answer's own audit record is enough. A page has none.
        if caller.is_local and not isinstance(call, calls.Rows):
            return reply
        return self._delivered(caller, turn, reply)

    def _take_turn(self, caller: Caller, call: calls.Call, question: Question) -> Turn:
        conversations, analyst = self._conversations, self._project.analyst
        match call:
            case calls.Ask():
                after = self._own_turn(caller, call.follows) if call.follows else None
                question = replace(question, text=call.question)
                return conversations.take_agent_turn(analyst.answer, question, after)
            case calls.Feedback():
                about = self._own_turn(caller, call.answer_id)
                question = replace(question, text=call.correction, allowed_tasks=_FEEDBACK_TASKS)
                return conversations.take_feedback(question, None, about, call.rating == "up")
            case calls.RunSql(sql=sql) | calls.Run(task=Sql(sql=sql)):
                task: Task = Sql(sql=sql, by_agent=True)
            case calls.Run():
                task = call.task
                if task != as_in_manual(task, keep=_FIELDS_OF_RESULTS):
                    raise ConfigError("The task has a field that is not in the schema. Remove it.")
            case _:
                raise TypeError(f"No tool takes {type(call).__name__}.")
        question = replace(question, text=task.to_text())
        return conversations.take_agent_turn(partial(analyst.run, task=task), question, None)

    def _own_turn(self, caller: Caller, answer_id: str) -> Turn:
        """Returns a turn of this person's agents. What they asked in chat stays there."""
        turn = self._conversations.turns.get(answer_id)
        person = self._conversations.person(caller.person)
        if turn is None or turn.asker != person or turn.surface not in SURFACES:
            raise ConfigError(
                f"You have no answer with the id {answer_id}. Give the id of a result of ask, run "
                "or sql. If it has expired, ask again."
            )
        return turn

    def _still_permitted(self, turn: Turn) -> Answer:
        """Returns the turn's answer. Raises `Refused` if access was lost while it was made."""
        self._conversations.refresh()
        if turn.answer.status == "refused" or self._conversations.is_current(turn):
            return turn.answer
        return self._reopened(turn)

    def _reopened(self, turn: Turn) -> Answer:
        """Returns a stored answer if its asker may still see it, or else raises `Refused`."""
        opened = self._conversations.history.reopen(turn)
        if opened is None:
            raise Refused("access_changed", phrase("access_changed", turn.answer.language))
        answer, notes = opened.answer, tuple(filter(None, [opened.note]))
        update = {"notices": answer.notices + notes, "warnings": answer.warnings + notes}
        return answer.model_copy(update=update)

    def _delivered(self, caller: Caller, turn: Turn, reply: DataReply) -> DataReply:
        """Records that the reply leaves, and returns it, or a refusal if it is over the budget."""
        if reply.status in ("refused", "failed"):
            return reply
        caller, audit = replace(caller, person=turn.asker), self._project.audit
        delivery = caller.entry(
            "delivery",
            answer_id=turn.answer.id,
            reads=turn.answer.sources,
            row_count=budget.rows_in(reply),
            delivered_to=caller.client,
        )
        if caller.is_local:
            audit.append(delivery)
            return reply
        limit = self._project.policies.access(caller.person).agent_rows_per_day
        try:
            reply.rows_left_today = budget.spend(audit, delivery, limit)
        except budget.OverBudget as over:
            text = (
                f"The result is withheld: this person's agents may get {limit:,} rows a day, and "
                f"{over.left:,} are left until 00:00 UTC."
            )
            audit.append(caller.refusal("row_budget", text, turn.answer.id))
            return DataReply(
                status="refused",
                text=text,
                next_step="Ask for a total or for the top few." if over.left else "",
                retry_after_seconds=budget.seconds_to_renewal(),
                rows_left_today=over.left,
            )
        return reply


def _catalog_reply(answer: Answer) -> CatalogReply:
    entries = [CatalogEntry(**entry) for entry in (answer.analysis or {}).get("entries", ())]
    return CatalogReply(
        status=answer.status, text=answer.text, receipt=answer.receipt, entries=entries
    )


def _next_step(call: calls.Call, reply: DataReply) -> str:
    if reply.status == "clarify" and isinstance(call, calls.Feedback):
        return "Ask the person, and call feedback again with their whole correction."
    if reply.options:
        return (
            "Put the options to the person, unless their words settle it. Then call ask with the "
            f'chosen option as the question, and follows "{reply.id}".'
        )
    if reply.status == "clarify":
        return (
            "Call again with what the text asks for. If search finds no name for something, tell "
            "the person that it is not in the data that they may see."
        )
    return reply.next_step
