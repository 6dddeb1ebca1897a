"""The way of a message that the parser cannot account for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256

from steward.agent.analyses.runner import Runner
from steward.agent.llm import document_readings
from steward.agent.llm.briefing.thread import Thread
from steward.agent.llm.loop import calls, manual
from steward.agent.llm.loop.attempt import Attempt, Outcome
from steward.agent.llm.loop.reply import answer_of
from steward.agent.llm.loop.results import Found, Results
from steward.agent.llm.loop.tools import CONFIRMATION, Rejected, Tools
from steward.agent.llm.session import ModelSession, OutOfBudget
from steward.agent.memory.recall import Recall
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.queries.queries import Queries
from steward.agent.review.checks import why_withheld
from steward.agent.review.voting import Ballot, Vote, needs_vote
from steward.agent.saved.stores import Stores
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack, Declined, NotUnderstood
from steward.agent.tasks.query import Sql
from steward.agent.tasks.task import Last
from steward.agent.tasks.thread import Asked, Context
from steward.catalog.words import spoken
from steward.core.errors import StewardError
from steward.policy.request import Refused

MAX_READINGS = 3
LONGEST_LABEL = 70
_PLACEHOLDER = re.compile(r"<([A-Z_]+_\d+)>")
_PROMPTS = (
    *(calls.ROLE, calls.TURNS, calls.TOOLS, calls.APPROACHES, manual.GUIDE),
    *(document_readings.ANSWERING, document_readings.EXTRACTING),
)
PROMPT_VERSION = sha256(repr(_PROMPTS).encode()).hexdigest()[:12]
_CORRECTION = (
    "They marked the last answer as wrong, and this message says why. Unless it is a new "
    "question, run a correction of the last task, or if there is none the task that they mean."
)


@dataclass
class ModelRoute:
    queries: Queries
    model: ModelSession
    parser: Parser
    recall: Recall
    before: Context
    last: Last
    runner: Runner
    stores: Stores
    is_small_talk: bool = False  # the message only greets or thanks

    def answer(self, asked: Asked, gap: NotUnderstood | None) -> Answer:
        """`gap` is why the parser stopped. It is None when the person has answered a choice."""
        asked.by_model = True
        self.queries.tracer.trace.prompt_version = PROMPT_VERSION
        tools = Tools(self.parser, self.recall, self.runner, asked.text, self._thread())
        try:
            if asked.candidates:
                return self._chosen(tools, asked)
            if asked.task:
                return self._resume(tools, asked)
            return self._ask_model(tools, asked, gap)
        except AskBack as back:
            if tools.waiting:
                asked.task, *queued = (task.to_json() for task in tools.waiting)
                asked.queued = tuple(queued)
            if tools.is_unconfirmed:
                asked.chosen = asked.chosen | {CONFIRMATION: ""}
            if tools.done:  # to ask the whole message again would repeat them
                back.questions, back.blank, back.is_open = {}, None, False
            back.text = self._after_commands(tools, back.text)
            raise
        except (Refused, Declined) as refusal:
            if not tools.done:
                raise
            raise Declined(refusal.rule, self._after_commands(tools, str(refusal))) from None
        except (StewardError, UnknownName) as error:
            if not tools.done:
                raise
            # Not the error itself: a turn that is tried again would repeat the commands.
            text = self.queries.wording.say("unknown_name")
            text = str(error) if isinstance(error, StewardError) else text
            raise StewardError(self._after_commands(tools, text)) from None

    def _thread(self) -> Thread:
        # Each question numbers its placeholders from 1, so an old one must not pass for a new.
        question = _PLACEHOLDER.sub(r"<EARLIER_\1>", self.before.logged)
        tasks = tuple(filter(None, (self.last.subject, self.last.task)))
        return Thread(question, tasks, self.before.results, self.before.sources, self.stores)

    def _after_commands(self, tools: Tools, text: str) -> str:
        """Whatever stops the rest of a message, the person learns what has been done."""
        done = (
            # Such a reply cannot be marked as the asker's alone, so it quotes nothing of theirs.
            self.queries.wording.say("part_done") if found.answer.personal else found.answer.text
            for found in tools.done
        )
        return "\n\n".join([*done, text])

    def _ask_model(self, tools: Tools, asked: Asked, gap: NotUnderstood | None) -> Answer:
        settings, wording = self.model.settings, self.queries.wording
        question = self._question(tools, asked, gap)
        first = self._attempt(tools, question, 1)
        is_by_task = any(found.reads is None for found in first.shown[:1])
        if asked.is_correction and tools.has_read and is_by_task and not tools.done:
            # The turn would remember how this task differs, and what was read may have swayed it.
            asked.is_correction = False
            wording.note("nothing_kept")
        if first.asked:
            self._note_nothing_stored(tools)
            raise self._ask_back(tools, asked, first.asked)
        if first.failure:
            tools.cite_names(first.failure)
            raise AskBack(wording.say("model_failed", why=first.failure))
        by_sql = [found for found in first.shown if found.reads is not None]
        is_doubtful = needs_vote(finding for found in by_sql for finding in found.findings)
        wants_vote = {"never": False, "always": bool(by_sql), "when_needed": is_doubtful}
        if settings.budget.attempts > 1 and wants_vote[settings.voting]:
            return self._vote(tools, asked, question, first)
        return self._worded(tools, asked, first)

    def _worded(self, tools: Tools, asked: Asked, outcome: Outcome, *steps: str) -> Answer:
        """A model's words may claim any effect, so only Steward's say what was stored."""
        if tools.has_stored or (asked.is_correction and outcome.shown):
            outcome = replace(outcome, prose="")
        if outcome.prose and not asked.is_correction:  # the turn says what it keeps of one
            self._note_nothing_stored(tools)
        return answer_of(tools, outcome, *self._checks(), *steps)

    def _note_nothing_stored(self, tools: Tools) -> None:
        if not (tools.has_stored or self.is_small_talk):
            self.queries.wording.note("nothing_stored")

    def _question(self, tools: Tools, asked: Asked, gap: NotUnderstood | None) -> str:
        lines, last = [], self.last
        if tools.thread.question:
            lines.append(f"Their previous question: {tools.thread.question}")
        command = last.task if last.task != last.subject else None
        for label, task in (("The last task", last.subject), ("Their last command", command)):
            with suppress(UnknownName):  # it names something that they no longer see
                if task:
                    lines.append(f"{label}: {tools.placeholders.shown(task, last.has_pii)}")
        lines += self._unanswered(asked)
        if asked.is_correction:
            lines.append(_CORRECTION)
        # The words that the parser does not know are no news to a model. A real doubt is.
        if gap and len(gap.choices) > 1 and self.model.settings.share_rows:
            lines.append(f"The catalog's words allow these readings: {calls.as_json(gap.choices)}")
        return self.queries.protected("\n".join([*lines, f"Question: {asked.text}"]))

    def _unanswered(self, asked: Asked) -> list[str]:
        """Tells of a question that Steward asked back, to which this message may reply."""
        pending = self.before.pending
        if pending is None or pending.asked.text in asked.text or pending.asked.is_correction:
            return []
        # Looking its words up finds the personal values that no pattern recognises.
        Message(self.parser, pending.asked.text).tokens(search=True)
        text = _PLACEHOLDER.sub(r"<EARLIER_\1>", self.queries.scanned(pending.asked.text))
        return [f"Steward asked back about their last message, which has no answer yet: {text}"]

    def _attempt(self, tools: Tools, question: str, number: int) -> Outcome:
        queries = self.queries
        may_command = number == 1 and not queries.scope.question.rerun
        queries.tracer.attempt = number
        try:
            attempt = Attempt(self.model, tools, may_command=may_command)
            return attempt.run(f"{question}\n{calls.APPROACHES[number - 1]}".strip())
        finally:
            queries.tracer.attempt = 0

    def _vote(self, tools: Tools, asked: Asked, question: str, first: Outcome) -> Answer:
        vote = Vote[Outcome](self.model.settings.budget.attempts)
        vote.add(first, _ballot(first))
        with suppress(OutOfBudget):
            while not vote.is_settled():
                try:
                    outcome = self._attempt(tools, question, vote.attempts + 1)
                except AskBack:  # a second opinion is not worth a question to the person
                    outcome, tools.waiting = Outcome(), []
                vote.add(outcome, _ballot(outcome))
        groups, won = vote.groups(), vote.winner()
        votes = [len(group) for group in groups]
        self.queries.tracer.add("vote", "result", ok=bool(won), votes=votes, of=vote.attempts)
        if won:
            step = self.queries.wording.say("step_voted", votes=votes[0], attempts=vote.attempts)
            return self._worded(tools, asked, won, step)
        readings = [group[0].shown[0] for group in groups if group[0].shown[0].sql]
        if not readings:
            raise AskBack(self.queries.wording.say("attempts_disagree"))
        asked.candidates = {
            f"{number}. {found.plan}"[:LONGEST_LABEL]: found.sql
            for number, found in enumerate(readings[:MAX_READINGS], 1)
        }
        return self._chosen(tools, asked)

    def _chosen(self, tools: Tools, asked: Asked) -> Answer:
        """No figure is shown before the person has picked one of the readings that disagree."""
        wording, candidates = self.queries.wording, asked.candidates
        for label, sql in candidates.items():
            tools.cite_names(f"{label} {sql}")
            wording.note("reading", label=label, sql=" ".join(sql.split()))
        text = wording.say("which_reading" if len(candidates) > 1 else "one_reading")
        label = wording.choices.pick("reading", text, {c: c for c in candidates}, confirm=True)
        wording.notices.clear()
        found = self._checked(tools, label.partition(" ")[2], candidates[label])
        return answer_of(tools, Outcome([found]), wording.say("step_chosen"))

    def _resume(self, tools: Tools, asked: Asked) -> Answer:
        """Goes on with the tasks that waited for the person, without the model."""
        adapter = manual.adapter_of(self.runner.task_types)
        tasks = [adapter.validate_python(each) for each in (asked.task, *asked.queued)]
        if asked.chosen.get(CONFIRMATION) == "" and any(task.is_command for task in tasks):
            raise tools.ask_to_confirm(tasks)
        statements = [task for task in tasks if isinstance(task, Sql)]
        results = tools.perform([task for task in tasks if task not in statements], statements)
        shown = [found for found in results if found not in tools.done]
        tools.waiting = [task for task in tasks if not task.is_command]
        shown += [self._checked(tools, "", task.sql) for task in statements]
        return answer_of(tools, Outcome(shown))

    def _checked(self, tools: Tools, plan: str, sql: str) -> Found:
        """Runs a model's SQL again. Its numbers were checked when it was written."""
        wording, results = self.queries.wording, Results(self.queries.scope, ())
        results.known.append(sql)
        try:
            found = tools.sql(plan, sql, results)
        except Rejected as rejected:
            raise AskBack(wording.say("model_failed", why=rejected.why)) from None
        if found.problems:
            raise AskBack(wording.say("model_failed", why=why_withheld(wording, found.problems)))
        return found

    def _ask_back(self, tools: Tools, asked: Asked, call: calls.AskUser) -> AskBack:
        texts = [" ".join(each.split()) for each in (call.question, *call.options[:MAX_OPTIONS])]
        question, *options = map(tools.placeholders.in_text, texts)
        tools.cite_names(" ".join(texts))
        labels = [option[:LONGEST_LABEL] for option in options if option]
        questions = {label: f"{asked.text} ({label})" for label in labels}
        return AskBack(question, questions=questions, is_open=True)

    def _checks(self) -> Sequence[str]:
        """Returns a step of the answer for each check that found something."""
        steps = (s for s in self.queries.tracer.trace.steps if s.kind == "check" and s.attempt)
        return [
            self.queries.wording.say("step_sent_back", attempt=number, check=check)
            for number, check in dict.fromkeys((step.attempt, spoken(step.name)) for step in steps)
        ]


def _ballot(outcome: Outcome) -> Ballot | None:
    main = outcome.shown[0] if outcome.shown else None
    if main is None or main.answer.table is None:
        return None
    return Ballot(main.answer.table.rows, main.findings, main.reads)
