"""The way of a question that the vocabulary cannot account for."""

from dataclasses import replace

from steward.agent.answer import Answer
from steward.agent.asking import AskBack, NotUnderstood
from steward.agent.context import Asked
from steward.agent.intent import Intent
from steward.agent.memory.recall import Recall
from steward.agent.model.briefing import Briefing
from steward.agent.model.coverage import check_coverage
from steward.agent.model.reading import INSTRUCTIONS, Reading, ReadingResolver, Unsound
from steward.agent.model.sql import write_and_run
from steward.agent.reply.table_answer import answer_sql
from steward.agent.understand.offers import unknown_phrases, without_unknown
from steward.agent.understand.parser import Parser
from steward.agent.work import Work
from steward.core.model import BadModelReply, ModelClient


class ModelRoute:
    def __init__(self, work: Work, model: ModelClient, parser: Parser, recall: Recall) -> None:
        self._work, self._model, self._parser, self._recall = work, model, parser, recall

    def understand(self, asked: Asked, gap: NotUnderstood, earlier: str) -> Intent | Answer:
        """An intent, or the answer of the model's own SQL. Raises `gap` if it has neither."""
        work = self._work
        work.request = replace(work.request, model=self._model.name)
        tokens = self._parser.tokens(asked.text)
        briefing = Briefing(work, self._parser.meanings, tokens, self._recall.for_model())
        question = work.protected(asked.text)
        if earlier:
            question = f"Their previous question: {earlier}\nTheir question now: {question}"
        try:
            reading = self._read(briefing, question)
            if reading.needs == "clarification" or reading.unknown:
                raise gap
            if reading.needs == "sql":
                return self._answer_by_sql(briefing, question, gap)
            intent = ReadingResolver(self._parser, tokens, asked.text).intent(reading)
            check_coverage(intent, tokens, self._parser.meanings, bool(earlier))
        except (BadModelReply, Unsound) as error:
            work.notices[:] = [work.say("model_unusable", problem=error)]
            raise gap from error
        work.note("model_read")
        return intent

    @staticmethod
    def confirm(work: Work, parser: Parser, asked: Asked) -> None:
        """Ask before answering as if the unknown words had not been said."""
        tokens = parser.tokens(asked.text)
        phrases = unknown_phrases(asked.text, tokens)
        try:
            plain = parser.intent(without_unknown(asked.text, tokens), asked.after)
        except AskBack:
            return
        if phrases and asked.reading and _essence(plain) == _essence(asked.reading):
            words = work.naming.listed(work.say("quoted", text=phrase.text) for phrase in phrases)
            option = {work.say("leave_out", words=words): True}
            work.choices.pick("unused", work.say("words_unused", words=words), option, confirm=True)

    def _read(self, briefing: Briefing, question: str) -> Reading:
        system = f"{INSTRUCTIONS}\n\n{briefing.text(for_sql=False)}"
        messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
        self._work.model_calls += 1
        return self._model.complete(messages, Reading)

    def _answer_by_sql(self, briefing: Briefing, question: str, gap: NotUnderstood) -> Answer:
        work = self._work
        result = write_and_run(work, self._model, briefing.text(for_sql=True), question)
        if result is None:
            work.notices[:] = [work.say("model_no_sql")]
            raise gap
        work.notices.insert(0, work.say("model_wrote"))
        return answer_sql(work, result, "model_sql")


def _essence(intent: Intent) -> tuple[object, ...]:
    """What decides which rows are counted, and as what."""
    return set(intent.measures), set(intent.filters), intent.thresholds, intent.period
