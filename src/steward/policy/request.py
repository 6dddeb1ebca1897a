"""What goes into the gateway and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Literal

from steward.core.errors import StewardError
from steward.policy.access import RowCondition, Treatment
from steward.warehouse.errors import Failure


@dataclass(frozen=True)
class SystemSubject:
    """Steward's own work. A type of its own, so that no typed-in id can ever name one."""

    name: Literal["ingest", "catalog", "eval", "directory", "doctor"]

    def __str__(self) -> str:
        return f"system:{self.name}"


@dataclass(frozen=True)
class Request:
    """Who asks, where and why."""

    subject: str | SystemSubject
    surface: str = "system"
    operator: str = ""
    channel: str = ""
    question: str = ""  # with PII already replaced
    answer_id: str = ""
    model: str = ""
    # `metrics` marks SQL that Steward compiled from catalog metrics, never text from a person
    # or a model. It is all that a metrics-only role may run.
    origin: Literal["metrics", "sql"] = "sql"
    placeholders: Mapping[str, str] = field(default_factory=dict)  # logged in place of each value
    max_rows: int | None = None  # only a system subject can go above the configured cap
    large_scan_accepted: bool = False
    cancel: Event | None = None
    client: str = ""  # the outside program that asks for the subject


@dataclass(frozen=True)
class Result:
    sql: str
    executed_sql: str  # shows the policy, so it is for the CLI and compliance; never holds a key
    columns: tuple[str, ...]
    rows: tuple[tuple[Any, ...], ...]
    truncated: bool
    audit_id: int
    reads: Mapping[str, frozenset[str]]  # table: the columns that the query names or expands to
    # For each table read under a row filter, the conditions of which a row meets at least one.
    row_filters: Mapping[str, tuple[RowCondition, ...]] = field(default_factory=dict)
    masks: Mapping[str, Treatment] = field(default_factory=dict)  # by table.column
    notices: tuple[str, ...] = ()  # masks, columns left out, suppression, the cap; not row filters
    scrubbed: bool = False  # personal data was replaced in some free text


class Refused(StewardError):
    """The message is safe to show; the audit log has the real reason."""

    exit_status = 3

    def __init__(self, rule: str, message: str, audit_id: int | None = None) -> None:
        super().__init__(message)
        # Stable. Callers act on: unknown_subject, unknown_name (forbidden ones too), read_only,
        # syntax, metrics_only and large_scan (which the person may accept).
        self.rule = rule
        self.audit_id = audit_id


class QueryFailed(StewardError):
    """The message gives the class of the failure and the fix. A person gets no more."""

    def __init__(self, failure: Failure, message: str, audit_id: int, detail: str = "") -> None:
        super().__init__(f"{message} It said: {detail}" if detail else message)
        self.failure = failure
        self.detail = detail  # the warehouse's text, only for work that an operator starts
        self.audit_id = audit_id
