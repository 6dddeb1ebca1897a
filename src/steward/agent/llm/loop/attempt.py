"""One conversation with the model, from a question to the results that answer it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from steward.agent.documents.shelf import model_may_read
from steward.agent.llm.documents_tool import ProseTool
from steward.agent.llm.loop import calls
from steward.agent.llm.loop.manual import adapter_of, manual_of
from steward.agent.llm.loop.prose import filled_in, locale_of
from steward.agent.llm.loop.references import UnfitText, referred_to
from steward.agent.llm.loop.results import Found, Results
from steward.agent.llm.loop.tools import Rejected, Tools
from steward.agent.llm.session import ModelSession
from steward.agent.parse.validation import InvalidTask
from steward.agent.review.checks import why_withheld
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.task import Task
from steward.core.model import BadModelReply, Message, ModelUnavailable
from steward.policy.documents.readers import names_rows

MAX_TASKS = 6  # in one call


@dataclass(frozen=True)
class Outcome:
    shown: Sequence[Found] = ()  # the main result first
    prose: str = ""  # the model's text, checked and filled in
    unspoken: Sequence[Found] = ()  # those of several results that the text leaves out
    asked: calls.AskUser | None = None
    is_small_talk: bool = False
    failure: str = ""  # for the person: why there is nothing else


class Attempt:
    def __init__(
        self,
        model: ModelSession,
        tools: Tools,
        *,
        role: str = calls.ROLE,
        steps: int | None = None,
        only: Collection[str] = tuple(calls.TOOLS),
        always_looks: bool = False,
        may_command: bool = False,
    ) -> None:
        """`only` are the tools on offer. With `always_looks`, a `run` never ends the attempt."""
        self._model, self._tools, self._role = model, tools, role
        self._queries, self._wording = tools.queries, tools.queries.wording
        self._steps = steps or model.settings.budget.steps
        self._only = [name for name in only if name != "prose" or model_may_read(self._wording)]
        self._always_looks, self._may_command = always_looks, may_command
        self.results = Results(tools.queries.scope, tools.thread.results)
        self._calls: set[str] = set()
        self._commands: list[Task] = []  # they run when the attempt ends with an answer
        self._without_text: Outcome | None = None  # set once a text has been sent back
        # A question back that the model has just been told of, with the tasks that it stopped.
        self._unasked: tuple[AskBack, list[Task]] | None = None
        self._why = ""  # the last failure, for the person

    def add(self, task: Task, answer: Answer) -> str:
        """Names a result that code already has, and returns what to tell the model of it."""
        return self._show([self._tools.found_by_task(task, answer)])

    def run(self, question: str) -> Outcome:
        messages = self._opening(question)
        for _ in range(self._steps):
            try:
                move = self._model.complete(messages, calls.Move)
            except BadModelReply as problem:
                return self._failed(self._wording.say("why_bad_reply", problem=problem))
            except ModelUnavailable:
                if self._without_text and self._without_text.shown:
                    return self._without_text
                self._ask_after_all()
                raise
            arguments = move.call.model_dump(exclude={"tool"}, exclude_defaults=True)
            self._queries.tracer.add("call", move.call.tool, plan=move.plan, **arguments)
            told = self._respond(move)
            if isinstance(told, Outcome):
                return told
            messages += [
                {"role": "assistant", "content": move.model_dump_json(exclude_defaults=True)},
                {"role": "user", "content": told},
            ]
        self._queries.tracer.add("check", "out_of_steps", ok=False)
        return self._failed(self._why or self._wording.say("why_out_of_steps"))

    def _opening(self, question: str) -> list[Message]:
        """What changes least comes first, so that a server can reuse its work on it."""
        tools, briefing = self._tools, self._tools.briefing
        about = calls.TOOLS_THAT_LOOK if self._always_looks else calls.TOOLS
        rules = "\n".join([calls.TURNS, *(about[name] for name in self._only)])
        system = [self._role, rules, manual_of(tools.runner.task_types), briefing.schema()]
        user = [briefing.particulars(), f"Your next result is {self.results.next_name}.", question]
        self._tools.has_read |= briefing.has_passages
        return [
            {"role": "system", "content": "\n\n".join(system)},
            {"role": "user", "content": "\n\n".join(user)},
        ]

    def _respond(self, move: calls.Move) -> Outcome | str:
        """Returns the end of the attempt, or what the model is told next."""
        key = " ".join(move.call.model_dump_json().split())
        if key in self._calls:  # a model that is stuck stays stuck
            self._ask_after_all()
            self._queries.tracer.add("check", "repeated", ok=False, message="The same call again.")
            return self._failed(self._why or self._wording.say("why_out_of_steps"))
        self._calls.add(key)
        self._unasked = None
        try:
            return self._make(move.plan, move.call)
        except Rejected as rejected:
            message = self._tools.placeholders.hidden_in(str(rejected))
            self._queries.tracer.add("check", rejected.check, ok=False, message=message)
            self._why = rejected.why or self._why
            return message

    def _make(self, plan: str, call: calls.Call) -> Outcome | str:
        if call.tool not in self._only:
            raise Rejected("no_such_tool", f"Use only these tools: {', '.join(self._only)}.")
        match call:
            case calls.Run():
                return self._run_tasks(call)
            case calls.RunSql():
                return self._run_sql(plan, call.sql)
            case calls.Schema():
                return self._tools.briefing.look_up(call.words) or "Nothing matches those words."
            case calls.Prose():
                self._tools.has_read = True
                told = ProseTool(self._tools, self._model, self.results).run(plan, call)
                self.results.known.append(told)
                return told
            case calls.AskUser():
                if not self._tools.is_fit("\n".join([call.question, *call.options])):
                    raise self._unfit("It has a link, or a figure that the question did not give.")
                return Outcome(asked=call)
            case calls.Reply():
                return self._finish([], call.text, "", is_small_talk=True)
        return self._write_answer(call)

    def _run_sql(self, plan: str, sql: str) -> str:
        if names_rows(sql):  # it must not pass its own rows off as a document's
            raise Rejected("forged", "Read a document's rows by their result's name.")
        if progress := self._queries.scope.question.progress:
            progress(self._wording.say("attempt", number=self._queries.tracer.attempt or 1))
        self._tools.has_read = True  # an error can quote a row too
        found = self._tools.sql(plan, sql, self.results)
        if found.problems:
            self._why = why_withheld(self._wording, found.problems)
        return self._show([found])

    def _run_tasks(self, call: calls.Run) -> Outcome | str:
        tools, given = self._tools, [call.task, *call.also]
        if len(given) > MAX_TASKS:
            raise Rejected("invalid_task", f"Give at most {MAX_TASKS} tasks in one call.")
        self._queries.tracer.add("intent", "model", intent=calls.as_json(given))
        held = list(self._commands)
        try:
            tasks = [tools.task_of(each) for each in given]
            self._hold([task for task in tasks if task.is_command])
            reads = [task for task in tasks if not task.is_command]
            if call.look or self._always_looks:
                told = self._show(tools.perform(reads, later=self._commands))
                return f"{told}\nCommands run when you finish." if self._commands else told
            # Commands go first, since a correction changes what the other tasks give.
            self._run_commands(later=reads)
            shown = tools.perform(reads)
        except (AskBack, UnknownName) as error:
            if isinstance(error, AskBack) and not self._may_mend(error):
                raise
            if isinstance(error, AskBack) and not isinstance(error, InvalidTask | NotUnderstood):
                self._unasked = (error, tools.waiting)
            tools.waiting, self._commands = [], held
            if tools.done:  # a retry would repeat them
                raise
            raise self._rejected_task(error) from None
        for found in (*shown, *tools.done):
            self.results.add(found)
        return self._finish(shown, call.text, call.language, is_unseen=True)

    def _may_mend(self, back: AskBack) -> bool:
        """Whether the model is to hear of this question back, rather than the person.

        A choice between readings is the person's. What a task cannot do, another task or SQL may.
        """
        if isinstance(back, InvalidTask | NotUnderstood):
            return True
        if back.questions and any(task.is_command for task in self._tools.waiting):
            return False  # such as which of their dashboards to change
        is_limit = back.key.startswith("instead:") or not back.key
        return is_limit and not self._tools.done

    def _ask_after_all(self) -> None:
        """Puts a task's question to the person, since the model has found no other way."""
        if self._unasked:
            back, self._tools.waiting = self._unasked
            raise back

    def _rejected_task(self, error: AskBack | UnknownName) -> Rejected:
        why = error.text if isinstance(error, AskBack) else self._wording.say("unknown_name")
        # Validation quotes only names, and the model's own values. A run may quote the rows.
        may_quote = isinstance(error, InvalidTask) or self._model.settings.share_rows
        message = self._queries.concealed(why) if may_quote else ""
        if not self._tools.is_fit(self._queries.protected(why)):
            why = self._wording.say("why_no_task")
        return Rejected("invalid_task", f"That task did not run. {message}", why)

    def _hold(self, commands: Sequence[Task]) -> None:
        if commands and not self._may_command:
            why = self._wording.say("why_no_command")
            raise Rejected("command", "No command can be run now. Leave it out.", why)
        for command in commands:
            self._tools.is_unconfirmed |= self._tools.has_read or command.deletes
            if command not in self._commands:
                self._commands.append(command)

    def _run_commands(self, later: Sequence[Task]) -> None:
        """Raises `AskBack` instead, if they need the person's word. `later` wait with them."""
        if self._commands and self._tools.is_unconfirmed:
            raise self._tools.ask_to_confirm([*self._commands, *later])
        self._tools.perform(self._commands, later)
        self._commands = []

    def _write_answer(self, call: calls.WriteAnswer) -> Outcome | str:
        names = [name for name in call.result.split(",") if name.strip()]
        shown = [found for name in names if (found := self.results.named(name))]
        if len(shown) < len(names):
            known = ", ".join(self.results.found) or "none yet"
            raise Rejected("no_such_result", f"The results of this question are: {known}.")
        if not names and self._without_text and self._without_text.shown:
            return self._without_text  # it has given up on its text, not on the result
        return self._finish(shown, call.text, call.language)

    def _finish(
        self,
        shown: Sequence[Found],
        text: str,
        language: str,
        *,
        is_unseen: bool = False,
        is_small_talk: bool = False,
    ) -> Outcome | str:
        """Ends with these results and those that the text refers to, unless it is sent back."""
        tools, named = self._tools, self.results.found
        referred = [named[name] for name in referred_to(text) if name in named]
        shown = [found for found in dict.fromkeys([*shown, *referred]) if found not in tools.done]
        if problems := [problem for found in shown for problem in found.problems]:
            why = why_withheld(self._wording, problems)
            raise Rejected("unchecked", f"That result cannot be shown. {problems[0].message}", why)
        self._run_commands(later=self._tasks_of(shown))
        if any(found.is_quoted for found in shown):
            text = ""  # only the checked text of a document's reader may speak for it
        everything = [*shown, *tools.done]
        locale = locale_of(language, self._wording.language)
        try:
            results = {name: found for name, found in named.items() if found in everything}
            grounds = tools.grounds._replace(dates=tools.grounds.dates | self._wording.days_named)
            prose = filled_in(text.strip(), results, grounds, locale)
        except UnfitText as unfit:
            rejected = self._unfit(str(unfit))
            # Steward's own sentence does as well for one result, in a language that it speaks.
            is_replaceable = len(shown) == 1 and locale.startswith(self._wording.language)
            if not (is_replaceable or tools.done or self._without_text):
                self._without_text = Outcome(shown, failure="" if shown else rejected.why)
                rows = [tools.told(*each) for each in results.items()] if is_unseen else []
                self._tools.has_read |= bool(rows)
                message = "\n".join([*rows, str(rejected), "Call write_answer again."])
                raise Rejected(rejected.check, message, rejected.why) from None
            self._queries.tracer.add("check", rejected.check, ok=False, message=str(rejected))
            prose, self._why = "", rejected.why
        if not (everything or prose):
            return self._failed(self._why or self._wording.say("why_gave_up"))
        unspoken = [found for found in shown if found not in referred and len(shown) > 1]
        prose = tools.placeholders.in_text(prose)
        return Outcome(shown, prose, unspoken, is_small_talk=is_small_talk)

    def _tasks_of(self, shown: Sequence[Found]) -> list[Task]:
        """Returns the tasks that give these results again, if commands may have to wait."""
        given = [found.answer.task for found in shown if found.answer.task and self._commands]
        kinds = self._tools.runner.task_types
        return list(map(adapter_of(kinds).validate_python, given))

    def _show(self, results: Sequence[Found]) -> str:
        self._tools.has_read |= bool(results)
        return "\n\n".join(self._tools.told(self.results.add(found), found) for found in results)

    def _unfit(self, reason: str) -> Rejected:
        why = self._wording.say("why_unfit_text")
        return Rejected("ungrounded", f"That text cannot be shown. {reason}", why)

    def _failed(self, why: str) -> Outcome:
        return self._without_text or Outcome(failure=why)
