"""The agent's one way to the gateway, for one person and one answer."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.lookups import values_sql
from steward.agent.queries.catalog_rules import CatalogRules
from steward.agent.queries.dates_ahead import lies_ahead
from steward.agent.queries.drift_guard import DriftGuard
from steward.agent.queries.guesses.rulings import Rulings, Settler
from steward.agent.queries.policy_notices import note_policy
from steward.agent.queries.sanity.recent_days import RecentDays
from steward.agent.tasks.intent import Field, Filter, Intent
from steward.agent.tasks.trace import Tracer
from steward.agent.wording.wording import Wording
from steward.audit.entry import Entry
from steward.audit.log import AuditLog
from steward.catalog.documents.store import DocumentStore
from steward.catalog.model import ColumnRef
from steward.policy.gateway import Gateway
from steward.policy.pii import PiiScanner
from steward.policy.pii.replacing import replace_values
from steward.policy.request import QueryFailed, Refused, Request, Result


@dataclass(frozen=True)
class Backend:
    """What every answer's `Queries` share for the life of the process."""

    gateway: Gateway
    audit: AuditLog
    pii: PiiScanner
    documents: DocumentStore
    recent: RecentDays
    settler: Settler | None = None


class Queries:
    """Adds the mandatory filters, keeps personal values from the logs, traces and cites."""

    def __init__(self, wording: Wording, request: Request, backend: Backend) -> None:
        self.wording, self.scope = wording, wording.scope
        self.access, self.view, self.definitions = wording.access, wording.view, wording.definitions
        self.request = request
        self.personal = dict(request.placeholders)  # the PII in the question, by placeholder
        self.catalog_rules = CatalogRules(self)
        self.drift = DriftGuard(wording, backend.gateway)
        self.scope.spellings.confirm = self._held
        self.tracer = Tracer()
        self.days_ahead: dict[tuple[str, str], int] = {}  # kept for `lies_ahead`
        wording.lies_ahead = partial(lies_ahead, self)
        # Adds the asker's own corrections to an intent. The turn sets it from their memory.
        self.with_corrections: Callable[[Intent], Intent] = lambda intent: intent
        self.rulings = Rulings(wording, backend.settler, self.entry)
        self.audit, self.recent = backend.audit, backend.recent
        self.documents = backend.documents  # unchecked: read them through `documents.shelf`
        self._gateway, self._pii = backend.gateway, backend.pii

    def run(
        self,
        sql: str,
        origin: Literal["metrics", "sql"] = "metrics",
        hiding: Iterable[str] = (),
        *,
        as_written: bool = False,
    ) -> Result:
        """`hiding` are words that may be personal, and are kept from this query's record.

        Unless it is to run `as_written`, the catalog's mandatory filters are added to it, and it
        is declined if it rests on something that no longer holds in the data.
        """
        sql = sql if as_written else self.catalog_rules.limit(sql)
        request = replace(_without(self.request, hiding), origin=origin)
        # A lookup may hold values that turn out to be hidden, so compiled SQL goes by its record.
        traced = _protected(sql, request) if origin == "sql" else ""
        try:
            with nullcontext() if as_written else self.drift.checking(sql):
                result = self._run(sql, request)
        except (Refused, QueryFailed) as error:
            why = error.rule if isinstance(error, Refused) else error.failure.name.lower()
            self.tracer.add("query", origin, ok=False, sql=traced, why=why)
            raise
        # An engine may name a column after its expression, with any value in it.
        columns = [_protected(name, request) for name in result.columns]
        shape: dict[str, Any] = {"columns": columns, "rows": len(result.rows)}
        reads = {table: sorted(columns) for table, columns in result.reads.items()}
        self.tracer.add("query", origin, sql=traced, record=result.audit_id, reads=reads, **shape)
        if not as_written:
            self.catalog_rules.confirm_limited(sql, result)
        return result

    def _run(self, sql: str, request: Request) -> Result:
        try:
            return self._gateway.run(sql, request)
        except Refused as refusal:
            if refusal.rule != "large_scan":
                raise
            self.wording.choices.pick(
                "large_scan", str(refusal), {self.wording.say("run_anyway"): 1}, confirm=True
            )
        return self._gateway.run(sql, replace(request, large_scan_accepted=True))

    def _held(self, column: ColumnRef, values: Sequence[str]) -> list[str]:
        """Returns those of the values that the asker's own rows hold."""
        field = Field(table=column.table, name=column.column)
        rows = self.run(values_sql(Compilation(self.wording), field, among=values)).rows
        return [value for (value,) in rows]

    def suppresses(self, intent: Intent) -> bool:
        """Whether the policy leaves small groups out of this intent's figures."""
        homes = (table for measure in intent.measures for table in self.definitions.tables(measure))
        tables = (name for home in homes for name in self.view.reachable(home))
        return any(map(self.scope.is_totals_only, tables))

    def cite(self, result: Result) -> None:
        """The answer rests on this result."""
        note_policy(self.wording, result)
        self.wording.notices += self.catalog_rules.of(result)
        self.wording.cite_all(result.reads)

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
            client=request.client,
            policy_version=self.access.policy_version,
            catalog_version=self.access.catalog.version,
            model=request.model,
            question=request.question,
        )

    def take_up(self, text: str) -> None:
        """Go on with an earlier message, whose PII must stay out of the logs as well."""
        self.wording.typed = text
        logged, self.personal = self._pii.protect(text)
        self.request = replace(self.request, question=logged, placeholders=self.personal)

    def scanned(self, text: str) -> str:
        """Returns another message than this one with its personal data replaced."""
        return self.protected(self._pii.protect(text)[0])

    def is_impersonal(self, text: str) -> bool:
        """Whether no personal data can be recognised in it."""
        return self._pii.scrub(text) == text

    def concealed(self, text: str) -> str:
        """Returns text from the warehouse with a placeholder for any personal data in it."""
        self.keep_from_logs(self._pii.protect(self.protected(text))[1].values())
        # A value that runs on from a word is not replaced as a known one.
        return self._pii.scrub(self.protected(text))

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
