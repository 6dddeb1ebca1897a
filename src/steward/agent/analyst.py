"""The agent's one entry point: a question goes in, and an audited answer comes out."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import sqlalchemy as sa
from pydantic import ValidationError

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.saved.stores import Stores
from steward.agent.answer import Answer, Language, Question
from steward.agent.asking import Declined
from steward.agent.context import Context
from steward.agent.definitions import UnknownName
from steward.agent.dialogue import Dialogue
from steward.agent.ending import completed, recorded, stopped_by
from steward.agent.language import language_of, say
from steward.agent.listening import MAX_QUESTION_LENGTH
from steward.agent.memory.lessons import Memory
from steward.agent.memory.store import MemoryStore
from steward.agent.overview import Overview, overview
from steward.agent.sanity.recent_days import RecentDays
from steward.agent.services import Services
from steward.agent.today import LatestDay
from steward.agent.trace import Trace
from steward.agent.work import Work
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.catalog.documents import source_name
from steward.catalog.documents.store import DocumentStore
from steward.catalog.search import Search
from steward.core.errors import ConfigError, StewardError
from steward.core.model import ModelClient
from steward.core.settings import Settings
from steward.policy.gateway import Gateway
from steward.policy.pii import PiiScanner
from steward.policy.request import Request, SystemSubject
from steward.policy.store import PolicyStore


class Analyst:
    def __init__(
        self,
        gateway: Gateway,
        policies: PolicyStore,
        audit: AuditLog,
        pii: PiiScanner,
        state: sa.Engine,
        settings: Settings,
        search: Search,
    ) -> None:
        self.documents = DocumentStore(state)
        self.memory = MemoryStore(state, audit)
        self.stores = Stores(state, audit)
        kept = (self.documents, self.memory, self.stores.recipes)
        days = (LatestDay(gateway, policies), RecentDays(gateway))
        self._services = Services(gateway, audit, pii, settings, search, *kept, *days)
        self._policies = policies
        self._longest = settings.guard.max_sql_length  # a message may be a SQL statement
        self._model = ModelClient(settings.model, state) if settings.model.name else None

    def answer(self, question: Question) -> Answer:
        """Never raises: a refusal or a failure is an answer too."""
        return self._turn(question, lambda dialogue, text: dialogue.respond(text))

    def perform(self, question: Question, task: Callable[[Inquiry], Answer]) -> Answer:
        """Like `answer`, for saved work. The question's text is what once asked for it."""
        return self._turn(question, lambda dialogue, text: dialogue.perform(task, text))

    def feedback(self, question: Question, about: Answer, up: bool) -> Answer:
        """The question's text is the correction, or empty."""

        def respond(dialogue: Dialogue, text: str) -> Answer:
            if up:
                return dialogue.feedback.thumbs_up(about)
            dialogue.feedback.distrust(about)
            return dialogue.respond(text, is_correction=True) if text else dialogue.thumbs_down()

        return self._turn(replace(question, context=about.context), respond)

    def understands(self, question: Question) -> bool:
        text, context = _plain(question.text), _context_of(question)
        try:
            work = self._work(question, context.language, self._request(question, text))
            dialogue = Dialogue(work, context, self.memory, self.stores, None)
            return dialogue.listener.understands(text)
        except (StewardError, UnknownName, Declined):
            return False

    def overview(self, asker: str, language: Language = "en") -> Overview:
        question = Question("", asker)
        return overview(self._work(question, language, self._request(question, "")))

    def own_work(self, name: Literal["ingest"]) -> Work:
        """For reading text with the catalog's vocabulary, as Steward itself."""
        subject = SystemSubject(name)
        return self._work(Question("", str(subject)), "en", Request(subject, surface="system"))

    def memories(self, asker: str) -> list[Memory]:
        return self.memory.every(self._policies.access(asker).subject)

    def forget(self, asker: str, memory_id: int, surface: str = "") -> bool:
        person = self._policies.access(asker).subject
        return self.memory.forget(memory_id, Entry("", person, surface), owner=person)

    def reteach(self, memory_id: int, text: str, operator: str) -> str:
        """Replaces a memory with what its owner would have taught by saying this."""
        old = self.memory.get(memory_id)
        if old.lesson.kind == "example":
            raise ConfigError("An example cannot be edited. Forget it, and confirm a new answer.")
        question = Question(text, old.owner, "curation", operator)
        answer = self._turn(
            question, lambda dialogue, said: dialogue.feedback.reteach(old.lesson, said)
        )
        if answer.status != "answered":
            raise ConfigError(answer.text)
        self.memory.forget(memory_id, Entry("", old.owner, "cli", operator))
        return answer.text

    def _request(self, question: Question, text: str) -> Request:
        logged, placeholders = self._services.pii.protect(text[: self._longest])
        return Request(
            question.asker,
            surface=question.surface,
            operator=question.operator,
            channel=question.channel,
            question=logged,
            answer_id=question.answer_id,
            placeholders=placeholders,
            cancel=question.cancel,
        )

    def _work(self, question: Question, language: Language, request: Request) -> Work:
        if isinstance(request.subject, SystemSubject):
            access = self._policies.system_access(request.subject)
        else:
            access = self._policies.access(question.asker)
        return Work(question, access, language, request, self._services)

    def _turn(self, question: Question, respond: Callable[[Dialogue, str], Answer]) -> Answer:
        text, context = _plain(question.text[: self._longest]), _context_of(question)
        language = context.language
        if not (context.pending and text in context.pending.options):
            language = language_of(text[:MAX_QUESTION_LENGTH], language)
        request, work, dialogue, rule = Request(question.asker), None, None, ""
        try:
            request = self._request(question, text)
            self._policies.pause.check(question.surface, language)
            work = self._work(question, language, request)
            if len(question.text) > self._longest:
                raise Declined("too_long", say("too_long", language, limit=MAX_QUESTION_LENGTH))
            context = _carried_on(context, work)
            dialogue = Dialogue(work, context, self.memory, self.stores, self._model)
            answer = respond(dialogue, text)
        except Exception as error:
            answer, rule = stopped_by(error, question, language)
            if work:
                work.notices.clear()

        answer = answer.model_copy(
            update={"language": language, "trace": Trace(message="question")}
        )
        if work and dialogue:
            answer = completed(answer, work, dialogue.context)
        # Someone whom the policy does not know has no work, but was still turned away.
        entry = work.entry() if work else _entry(request)
        return recorded(answer, self._services.audit, entry, rule, question.rerun)


def _entry(request: Request) -> Entry:
    where = (request.surface, request.operator, request.channel, request.answer_id)
    return Entry("answer", str(request.subject), *where, question=request.question)


def _carried_on(context: Context, work: Work) -> Context:
    """What a model wrote after reading a document stays under that document's access list."""
    if not work.access.documents.issuperset(context.documents):
        return Context(language=context.language)
    for document in context.documents:
        work.naming.cite(source_name(document))
    return context


def _plain(text: str) -> str:
    """Full-width letters and signs become plain ones, and invisible characters go."""
    # In pieces, since the time to order a run of accents grows with the square of its length.
    pieces = re.findall(r"[\x00-\x7f]*[^\x00-\x7f]{0,500}", text)
    normal = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)
    return "".join(c for c in normal if c.isspace() or unicodedata.category(c)[0] != "C").strip()


def _context_of(question: Question) -> Context:
    try:
        return Context.model_validate(question.context or {})
    except ValidationError:  # from another release; the thread just starts afresh
        return Context()
