"""Everything that the stages of one answer share: one person's view, and their queries."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from steward.agent.answer import Answer, Language, Question, Status
from steward.agent.asking import Choices
from steward.agent.caveats.caveats import Caveats
from steward.agent.compile.scope import Scope
from steward.agent.definitions import Definitions
from steward.agent.intent import Filter, Intent
from steward.agent.naming import Naming
from steward.agent.services import Services
from steward.agent.trace import Tracer
from steward.audit.entry import Entry
from steward.catalog.view import CatalogView
from steward.policy.access import Access
from steward.policy.pii.replacing import replace_values
from steward.policy.request import QueryFailed, Refused, Request, Result


class Work:
    def __init__(
        self,
        question: Question,
        access: Access,
        language: Language,
        request: Request,
        services: Services,
    ) -> None:
        self.question = question
        self.access = access
        self.settings, self.search, self.audit = services.settings, services.search, services.audit
        self.documents = services.documents  # unchecked: read them through `prose.shelf`
        self.memory, self.recipes = services.memory, services.recipes  # unchecked too
        self.recent = services.recent
        self.view = CatalogView(access.catalog, access, self.search)
        self.definitions = Definitions(self.view)
        self.naming = Naming(self.definitions, language)
        self.say = self.naming.say
        self.caveats = Caveats(self)
        self.choices = Choices()
        self.request = request
        self.personal = dict(request.placeholders)  # the PII in the question, by placeholder
        self.notices: list[str] = []
        self.limits: dict[int, str] = {}  # by audit record: what a query left out, for its sentence
        self.lessons_used: list[int] = []
        self.is_follow_up = False
        self.model_calls = 0
        self.tracer = Tracer()
        self._gateway, self._pii, self._latest = services.gateway, services.pii, services.latest

    def run(
        self,
        sql: str,
        origin: Literal["metrics", "sql"] = "metrics",
        hiding: Iterable[str] = (),
        *,
        as_written: bool = False,
    ) -> Result:
        """`hiding` are words that may be personal, and are kept from this query's record.

        Unless it is to run `as_written`, the catalog's mandatory filters are added to it.
        """
        sql = sql if as_written else self.caveats.limit(sql)
        request = replace(_without(self.request, hiding), origin=origin)
        # A lookup may hold values that turn out to be hidden, so compiled SQL goes by its record.
        traced = _protected(sql, request) if origin == "sql" else ""
        try:
            result = self._run(sql, request)
        except (Refused, QueryFailed) as error:
            why = error.rule if isinstance(error, Refused) else error.failure.name.lower()
            self.tracer.add("query", origin, ok=False, sql=traced, why=why)
            raise
        shape: dict[str, Any] = {"columns": list(result.columns), "rows": len(result.rows)}
        reads = {table: sorted(columns) for table, columns in result.reads.items()}
        self.tracer.add("query", origin, sql=traced, record=result.audit_id, reads=reads, **shape)
        if not as_written:
            self.caveats.confirm_limited(sql, result)
        return result

    def _run(self, sql: str, request: Request) -> Result:
        try:
            return self._gateway.run(sql, request)
        except Refused as refusal:
            if refusal.rule != "large_scan":
                raise
            self.choices.pick("large_scan", str(refusal), {self.say("run_anyway"): 1}, confirm=True)
        return self._gateway.run(sql, replace(request, large_scan_accepted=True))

    def scope(self) -> Scope:
        return Scope(self.definitions, self.naming, self.choices)

    def suppresses(self, intent: Intent) -> bool:
        """Whether the policy leaves small groups out of this intent's figures."""
        homes = (table for measure in intent.measures for table in self.definitions.tables(measure))
        tables = (self.access.table(name) for home in homes for name in self.view.reachable(home))
        return any(table and table.min_group_size for table in tables)

    def cite(self, result: Result) -> None:
        """The answer rests on this result."""
        self.notices += (*result.notices, *self.caveats.of(result))
        self.naming.cite_all(result.reads)

    def answer(self, text: str, status: Status = "answered", **parts: Any) -> Answer:
        return Answer(id=self.question.answer_id, status=status, text=text, **parts)

    def note(self, key: str, /, **parts: object) -> None:
        self.notices.append(self.say(key, **parts))

    def today(self, zone: str | None = None) -> date:
        if self.question.today:
            return self.question.today
        now = datetime.now(ZoneInfo(zone or self.view.conventions.timezone)).date()
        today = self._latest.of(self.access.catalog) or now
        if today != now:
            self.note("today_is", day=self.naming.day(today))
        self.tracer.trace.today = today
        return today

    def entry(self) -> Entry:
        """Who asked what, and where, for the audit log."""
        request = self.request
        return Entry(
            "answer",
            self.access.subject,
            surface=request.surface,
            operator=request.operator,
            channel=request.channel,
            answer_id=request.answer_id,
            policy_version=self.access.policy_version,
            catalog_version=self.access.catalog.version,
            model=request.model,
            question=request.question,
        )

    def take_up(self, text: str) -> None:
        """Go on with an earlier message, whose PII must stay out of the logs as well."""
        self.naming.typed = text
        logged, self.personal = self._pii.protect(text)
        self.request = replace(self.request, question=logged, placeholders=self.personal)

    def protected(self, text: str) -> str:
        """With each personal value that is known so far replaced by its placeholder."""
        return _protected(text, self.request)

    def protect_values(self, filters: Iterable[Filter]) -> None:
        """A follow-up carries on values that its own text does not hold."""
        self.keep_from_logs(
            value
            for condition in filters
            for value in condition.values
            if isinstance(value, str)
            if self.definitions.is_personal(condition.field) or self._pii.protect(value)[1]
        )

    def keep_from_logs(self, values: Iterable[str]) -> None:
        """For values of a PII column, which no pattern may have recognised."""
        self.request = _without(self.request, values)


def _protected(text: str, request: Request) -> str:
    unquoted = {
        value[1:-1] if name.startswith("'") else value: name.strip("'")
        for name, value in reversed(list(request.placeholders.items()))
    }
    return replace_values(text, unquoted, whole_words=True)


def _without(request: Request, values: Iterable[str]) -> Request:
    question, placeholders = request.question, dict(request.placeholders)
    for value in sorted(filter(None, values), key=len, reverse=True):
        placeholder = f"<PERSONAL_{len(placeholders) + 1}>"
        question = replace_values(question, {value: placeholder}, whole_words=True)
        # With its quotes, so that only a literal of the logged SQL is replaced.
        placeholders[f"'{placeholder}'"] = f"'{value}'"
    return replace(request, question=question, placeholders=placeholders)
