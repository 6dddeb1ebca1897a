"""The way of a question that the vocabulary cannot account for."""

import re
from dataclasses import dataclass
from hashlib import sha256

from steward.agent.analyses.runner import Runner
from steward.agent.documents.shelf import fitting, model_may_read
from steward.agent.llm import document_readings, documents_tool
from steward.agent.llm.briefing.builder import Briefing
from steward.agent.llm.coverage import check_coverage
from steward.agent.llm.loop import calls
from steward.agent.llm.loop.harness import Harness
from steward.agent.llm.loop.tools import Tools
from steward.agent.llm.reading import INSTRUCTIONS, Reading, ReadingResolver, Unsound
from steward.agent.llm.session import ModelSession
from steward.agent.memory.recall import Recall
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Tokens
from steward.agent.queries.queries import Queries
from steward.agent.review.demands import demands_of
from steward.agent.saved.recipe.store import RecipeStore
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last
from steward.agent.tasks.thread import Asked, Context
from steward.core.model import BadModelReply

_PLACEHOLDER = re.compile(r"<([A-Z_]+_\d+)>")
_PROSE = (documents_tool.INSTRUCTIONS, document_readings.ANSWERING, document_readings.EXTRACTING)
_PROMPTS = repr((INSTRUCTIONS, calls.INSTRUCTIONS, calls.RECIPE, calls.APPROACHES, _PROSE))
PROMPT_VERSION = sha256(_PROMPTS.encode()).hexdigest()[:12]


@dataclass
class ModelRoute:
    queries: Queries
    model: ModelSession
    parser: Parser
    recall: Recall
    recipes: RecipeStore
    before: Context
    last: Last
    runner: Runner

    def answer(self, asked: Asked, gap: NotUnderstood | None) -> Answer:
        """`gap` is why the parser stopped. It is None when the person has replied to the model."""
        asked.by_model = True
        if asked.task is None:
            found = self.understand(asked, gap or NotUnderstood(""))
            if isinstance(found, Answer):
                return found
            asked.task = Query.of(found).to_json()
        answer = self.runner.run(Query.model_validate(asked.task))
        return answer.model_copy(update={"basis": "model_intent"})

    def run_recipe(self, text: str) -> Answer:
        return self.runner.run(self.runner.read(Message(self.parser, text), Last()))

    def understand(self, asked: Asked, gap: NotUnderstood) -> Intent | Answer:
        """An intent, or the tool loop's answer. Raises `gap` if there is neither."""
        queries = self.queries
        wording = queries.wording
        queries.tracer.trace.prompt_version = PROMPT_VERSION
        tokens = self.parser.tokens(asked.text)
        briefing = Briefing(self.parser, asked.text, tokens, self.recall.for_model())
        question = f"Question: {queries.protected(asked.text)}"
        if self.before.logged:
            # Each question numbers its placeholders from 1, so an old one must not pass for a new.
            previous = _PLACEHOLDER.sub(r"<EARLIER_\1>", self.before.logged)
            question = f"Their previous question: {previous}\n{question}"
        if self._suits_form(asked) and not self._follows_example(briefing, tokens):
            try:
                if intent := self._by_form(asked, gap, tokens, briefing, question):
                    wording.note("model_read")
                    return intent
            except (BadModelReply, Unsound) as error:
                queries.tracer.add("intent", "model", ok=False, message=str(error))
        demands = demands_of(self.parser, self.recall, asked.text)
        tools = Tools(queries, self.parser, briefing, demands, self.run_recipe)
        if answer := Harness(self.model, tools, self.before.results).answer(asked, question):
            return answer
        wording.notices[:] = [wording.say("model_no_sql")]
        raise gap

    def _suits_form(self, asked: Asked) -> bool:
        """The form's worth is in certified metrics. It cannot build on a model's own SQL."""
        follows_sql = bool(self.before.results) and asked.after is None
        return bool(self.queries.view.metrics()) and not (asked.candidates or follows_sql)

    def _follows_example(self, briefing: Briefing, tokens: Tokens) -> bool:
        """A question with no metric, much like a confirmed one that had none, needs SQL too."""
        closest = next(iter(briefing.known.alike), None)
        if closest is None or closest.lesson.metrics or not closest.lesson.template:
            return False
        if any(map(self.parser.meanings.metrics, tokens)):
            return False
        self.queries.tracer.add("intent", "known_question", memory=closest.id)
        return True

    def _by_form(
        self, asked: Asked, gap: NotUnderstood, tokens: Tokens, briefing: Briefing, question: str
    ) -> Intent | None:
        messages = [
            {"role": "system", "content": f"{INSTRUCTIONS}\n\n{briefing.schema(for_sql=False)}"},
            {"role": "user", "content": f"{briefing.for_form()}\n\n{question}".strip()},
        ]
        reading = self.model.complete(messages, Reading)
        self.queries.tracer.add("call", "form", **reading.model_dump())
        if reading.needs == "sql":
            return None
        if reading.needs == "clarification" or reading.unknown:
            if model_may_read(self.queries.wording) and fitting(self.queries, asked.text):
                return None  # a document may hold what the catalog lacks
            raise gap
        intent = ReadingResolver(self.parser, tokens, asked.text).intent(reading)
        check_coverage(intent, tokens, self.parser.meanings, bool(asked.after))
        return intent
