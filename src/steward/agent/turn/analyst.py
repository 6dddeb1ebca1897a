"""The agent's one entry point: a question goes in, and an audited answer comes out."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import sqlalchemy as sa
from pydantic import ValidationError

from steward.agent.analyses.registry import ANALYSES
from steward.agent.analyses.runner import Runner
from steward.agent.language import language_of, say
from steward.agent.memory.lessons import Memory
from steward.agent.memory.recall import Recall
from steward.agent.memory.store import MemoryStore
from steward.agent.parse.parser import Parser
from steward.agent.present.overview import Overview, overview
from steward.agent.queries.guesses.rulings import Settler
from steward.agent.queries.latest_day import LatestDay
from steward.agent.queries.queries import Backend, Queries
from steward.agent.queries.sanity.recent_days import RecentDays
from steward.agent.saved.recipe.saving import add_file
from steward.agent.saved.recipe.spec import Recipe
from steward.agent.saved.stores import Stores
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer, Language, Question
from steward.agent.tasks.asking import Declined
from steward.agent.tasks.task import Task
from steward.agent.tasks.thread import Asked, Context
from steward.agent.tasks.trace import Trace
from steward.agent.turn.dialogue import Dialogue
from steward.agent.turn.ending import completed, recorded, stopped_by
from steward.agent.turn.gaps import with_gap
from steward.agent.turn.listening import MAX_QUESTION_LENGTH
from steward.agent.turn.stored_threads import with_tasks
from steward.agent.wording.file_rows import without_rows
from steward.agent.wording.wording import Wording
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
        settler: Settler | None = None,
    ) -> None:
        self.documents = DocumentStore(state)
        self.memory = MemoryStore(state, audit)
        self.stores = Stores(state, audit, self.parser_for)
        self._backend = Backend(gateway, audit, pii, self.documents, RecentDays(gateway), settler)
        self._latest_day = LatestDay(gateway, policies, settings, search)
        self._policies, self._settings, self._search = policies, settings, search
        self._longest = settings.guard.max_sql_length  # a message may be a SQL statement
        self._model = ModelClient(settings.model, state) if settings.model.name else None

    def answer(self, question: Question) -> Answer:
        """Never raises: a refusal or a failure is an answer too."""
        return self._turn(question, lambda dialogue, text: dialogue.respond(text))

    def run(self, question: Question, task: Task, language: Language | None = None) -> Answer:
        """Like `answer`, for a task that is given whole. The question's text is not read."""
        asked = replace(question, text=task.to_text())
        return self._turn(asked, lambda dialogue, text: dialogue.run(task, text), given=language)

    def again(self, question: Question, stopped: Answer, *, with_model: bool) -> Answer:
        """Asks the question that `stopped` did not answer. It stores and teaches nothing."""
        assert stopped.gap is not None
        asked = Asked.model_validate(stopped.gap.asked)
        context = {**(stopped.context or {}), "pending": None, "language": stopped.language}
        question = replace(question, text=asked.text, context=context, rerun=True, unattended=True)
        return self._turn(question, lambda dialogue, _: dialogue.again(asked), with_model)

    def search(self, question: Question) -> Answer:
        """Lists the catalog's entries that the question's words match."""
        return self._turn(question, lambda dialogue, words: dialogue.listing(words).search())

    def describe(self, question: Question) -> Answer:
        """Tells of the entry that the question's text names, or with no text gives an outline."""
        return self._turn(question, lambda dialogue, name: dialogue.listing(name).describe())

    def add_recipe(self, question: Question, recipe: Recipe) -> Answer:
        """Tries a recipe file out as the asker and proposes it. The answer's text is its id."""
        # As the question, so that personal data anywhere in it is noticed.
        texts = [recipe.name, recipe.description]
        texts += (each.default for each in recipe.parameters.values())
        texts += (f"{step.words} {step.sql}" for step in recipe.steps)

        def respond(dialogue: Dialogue, text: str) -> Answer:
            queries, store = dialogue.parser.queries, self.stores.recipes
            number = add_file(dialogue.parser, Runner(ANALYSES, queries), store, recipe)
            return queries.wording.answer(str(number))

        return self._turn(replace(question, text="\n".join(texts)), respond)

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
            queries = self._queries_for(question, context.language, self._request(question, text))
            return self._dialogue(queries, context, None).listener.understands(text)
        except (StewardError, UnknownName, Declined):
            return False

    def parser_for(self, question: Question, language: Language = "en") -> Parser:
        """Returns a parser with the asker's access and names, for words outside a conversation."""
        self._policies.pause.check(question.surface)
        queries = self._queries_for(question, language, self._request(question, question.text))
        return self._with_memory(queries)[0]

    def overview(self, asker: str, language: Language = "en") -> Overview:
        question = Question("", asker)
        return overview(self._queries_for(question, language, self._request(question, "")).wording)

    def own_queries(self, name: Literal["ingest"]) -> Queries:
        """For reading text with the catalog's vocabulary, as Steward itself."""
        subject = SystemSubject(name)
        return self._queries_for(
            Question("", str(subject)), "en", Request(subject, surface="system")
        )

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
        logged, placeholders = self._backend.pii.protect(text[: self._longest])
        return Request(
            question.asker,
            surface=question.surface,
            operator=question.operator,
            channel=question.channel,
            question=logged,
            answer_id=question.answer_id,
            placeholders=placeholders,
            cancel=question.cancel,
            client=question.client,
        )

    def _queries_for(self, question: Question, language: Language, request: Request) -> Queries:
        if isinstance(request.subject, SystemSubject):
            access = self._policies.system_access(request.subject)
        else:
            access = self._policies.access(question.asker)
        catalog_today = partial(self._latest_day.of, access.catalog)
        scope = Scope(question, access, self._settings, self._search, catalog_today)
        return Queries(Wording(scope, language), request, self._backend)

    def _with_memory(self, queries: Queries) -> tuple[Parser, Recall]:
        """Returns a parser that knows the asker's names, and applies their rules to the queries."""
        parser = Parser(queries)
        recall = Recall(queries, self.memory, parser.finder)
        parser.taught, queries.with_corrections = recall.names, recall.with_rules
        return parser, recall

    def _dialogue(self, queries: Queries, context: Context, model: ModelClient | None) -> Dialogue:
        parser, recall = self._with_memory(queries)
        if not queries.access.documents.issuperset(context.documents):
            # What a model wrote after reading a document stays under that document's access list.
            context = Context(language=context.language)
        else:
            stored = queries.scope.question.context or {}
            context = with_tasks(context, stored, parser, self.stores)
        for document in context.documents:
            queries.wording.cite(source_name(document))
        return Dialogue(parser, recall, context, self.memory, self.stores, model)

    def _turn(
        self,
        question: Question,
        respond: Callable[[Dialogue, str], Answer],
        with_model: bool = True,
        given: Language | None = None,
    ) -> Answer:
        text, context = _plain(question.text[: self._longest]), _context_of(question)
        language = given or context.language
        if not (given or (context.pending and text in context.pending.options)):
            language = language_of(text[:MAX_QUESTION_LENGTH], language)
        request, queries, dialogue, rule = Request(question.asker), None, None, ""
        try:
            request = self._request(question, text)
            self._policies.pause.check(question.surface, language)
            queries = self._queries_for(question, language, request)
            if len(question.text) > self._longest:
                raise Declined("too_long", say("too_long", language, limit=MAX_QUESTION_LENGTH))
            dialogue = self._dialogue(queries, context, self._model if with_model else None)
            answer = respond(dialogue, text)
            queries.drift.check_question_back(answer)
        except Exception as error:
            answer, rule = stopped_by(error, question, language)
            if queries:
                queries.wording.notices.clear()

        answer = answer.model_copy(
            update={"language": language, "trace": Trace(message="question")}
        )
        if queries and dialogue:
            answer = completed(answer, queries, dialogue.context)
            if answer.files and not queries.access.may_download:
                answer = without_rows(answer)
        answer = with_gap(answer, text, request, dialogue, rule)
        # Someone whom the policy does not know has no work, but was still turned away.
        entry = queries.entry() if queries else _entry(request)
        return recorded(answer, self._backend.audit, entry, rule, question.rerun)


def _entry(request: Request) -> Entry:
    where = (request.surface, request.operator, request.channel, request.answer_id)
    return Entry(
        "answer", str(request.subject), *where, client=request.client, question=request.question
    )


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
