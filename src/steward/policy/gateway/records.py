"""The gateway's entries in the audit log."""

import hmac
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from steward.audit.entry import Entry
from steward.policy.access import Access
from steward.policy.guard import Denial, Governed
from steward.policy.pii.replacing import replace_values
from steward.policy.request import Request, SystemSubject
from steward.warehouse.errors import Failure


def query(governed: Governed, request: Request, access: Access) -> Entry:
    return replace(
        _entry("query", request, access),
        decision="allow",
        rule="granted",
        reason=governed.reason,
        reads={table: sorted(columns) for table, columns in governed.reads.items()},
        masks={column: str(mask) for column, mask in governed.masks.items()},
        row_filters=sorted(governed.row_filters),
        details={"origin": request.origin},
        proposed_sql=protected(governed.sql, request),
        executed_sql=protected(governed.shown_sql, request),
    )


def refusal(sql: str, request: Request, access: Access | None, denial: Denial) -> Entry:
    # The message can quote what was typed, so it goes with the text that can be erased.
    return replace(
        _entry("refusal", request, access),
        decision="deny",
        rule=denial.rule,
        reason=denial.reason or denial.rule.replace("_", " "),
        reads=denial.wanted,
        proposed_sql=protected(sql, request),
        note=protected(denial.message, request),
    )


def schema_read(request: Request) -> Entry:
    return replace(_entry("schema_read", request, None), decision="allow", rule="system")


def outcome(
    asked: Entry, audit_id: int, rows: Sequence[Any], query_id: str | None, key: bytes
) -> Entry:
    """The digest is keyed, or a reader of the log could confirm a guess at a small result."""
    return replace(
        _following(asked, audit_id),
        outcome="ok",
        row_count=len(rows),
        result_digest=hmac.digest(key, f"result {rows!r}".encode(), "sha256").hex(),
        details={"warehouse_query_id": query_id} if query_id else {},
    )


def failure(asked: Entry, audit_id: int, kind: Failure, detail: str) -> Entry:
    return replace(_following(asked, audit_id), outcome=kind.value, note=detail)


def superseded(asked: Entry, audit_id: int) -> Entry:
    """The rows were thrown away, and the statement is checked and run again."""
    reason = "The catalog changed while it ran."
    return replace(_following(asked, audit_id), outcome="superseded", reason=reason)


def stopped(asked: Entry, audit_id: int, denial: Denial) -> Entry:
    ending = _following(asked, audit_id)
    return replace(
        ending, decision="deny", rule=denial.rule, reason=denial.reason, outcome="refused"
    )


def dry_run(
    statements: Sequence[tuple[str, Request]],
    accesses: Mapping[str | SystemSubject, Access],
    verdicts: Sequence[Governed | Denial],
) -> Entry:
    sql, request = statements[0]
    access = accesses.get(request.subject)
    if len(statements) == 1:
        [verdict] = verdicts
        if isinstance(verdict, Denial):
            return replace(refusal(sql, request, access, verdict), kind="dry_run")
        return replace(query(verdict, request, accesses[request.subject]), kind="dry_run")
    lines = [
        {
            "as": _subject(each, accesses.get(each.subject)),
            "sql": protected(text, each),
            "rule": verdict.rule if isinstance(verdict, Denial) else "granted",
        }
        for (text, each), verdict in zip(statements, verdicts, strict=True)
    ]
    subjects = {line["as"] for line in lines}
    refused = sum(isinstance(verdict, Denial) for verdict in verdicts)
    return replace(
        _entry("dry_run", request, access or next(iter(accesses.values()), None)),
        subject=subjects.pop() if len(subjects) == 1 else "(several)",
        details={"statements": len(lines), "refused": refused},
        proposed_sql="\n".join(json.dumps(line, ensure_ascii=False) for line in lines),
    )


def protected(text: str, request: Request) -> str:
    """With the question's personal values as placeholders again, however SQL spelt them."""
    return replace_values(text, {value: name for name, value in request.placeholders.items()})


def _entry(kind: str, request: Request, access: Access | None) -> Entry:
    return Entry(
        kind,
        _subject(request, access),
        surface=request.surface,
        operator=request.operator,
        channel=request.channel,
        answer_id=request.answer_id,
        client=request.client,
        model=request.model,
        policy_version=access.policy_version if access else None,
        catalog_version=access.catalog.version if access else None,
        question=request.question,
    )


def _subject(request: Request, access: Access | None) -> str:
    return access.subject if access else str(request.subject)


def _following(asked: Entry, audit_id: int) -> Entry:
    return Entry(
        "outcome",
        asked.subject,
        surface=asked.surface,
        operator=asked.operator,
        channel=asked.channel,
        answer_id=asked.answer_id,
        client=asked.client,
        refers_to=audit_id,
    )
