"""What callers hand to the audit log."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Entry:
    # query, outcome, refusal, dry_run, schema_read, answer, delivery, export, access_request,
    # policy_change, memory_change, audit_read, trace_read, erasure, retention,
    # verification, sign_off, and more: see docs/audit.md
    kind: str
    subject: str
    surface: str = ""  # cli, slack, teams, console, mcp, api or system
    operator: str = ""  # the account that acted as the subject, with --as
    channel: str = ""
    answer_id: str = ""
    refers_to: int | None = None  # an outcome's query record
    client: str = ""  # the outside program that called for the subject

    decision: str = ""  # allow or deny
    rule: str = ""
    reason: str = ""  # the real one, which the person may not have been told
    reads: Mapping[str, Sequence[str]] = field(default_factory=dict)  # table: columns
    masks: Mapping[str, str] = field(default_factory=dict)  # table.column: treatment
    row_filters: Sequence[str] = ()  # tables
    policy_version: int | None = None
    catalog_version: int | None = None
    model: str = ""

    outcome: str = ""  # ok, or the class of the failure
    row_count: int | None = None
    result_digest: str = ""
    delivered_to: str = ""
    details: Mapping[str, Any] = field(default_factory=dict)  # JSON, never personal text

    # Personal text, which can be erased without breaking the chain.
    question: str = ""
    proposed_sql: str = ""
    executed_sql: str = ""
    note: str = ""  # a correction, a request's reason, a warehouse error's text
