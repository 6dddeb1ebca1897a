"""Finds the audit records that an erasure covers, and those that repeat their words."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from steward.agent.saved.spec import MADE_FROM
from steward.audit.log import AuditLog
from steward.audit.rows import PERSONAL, Record, record_of
from steward.audit.search import Filter, pages
from steward.bot.service.erasure.plan import Plan, Trail
from steward.bot.service.erasure.target import Target, normalized

SEVERAL = "(several)"  # the subject of a dry run whose statements are several people's
# Other kinds, such as a steward's look at a trace, can name an answer that is someone else's.
ASKING_KINDS = ("answer", "query", "refusal", "access_request")
_NAMES_AUTHOR = re.compile('"run_as"|"author"')
# Records about a stored item, each with the key in `details` that holds the item's id.
SAVED_KINDS = {
    "memory_change": "memory",
    "recipe_change": "recipe",
    "dashboard_change": "dashboard",
    "schedule_change": "schedule",
    "policy_proposal": "proposal",
}


def find_records(log: AuditLog, plan: Plan, trail: Trail) -> None:
    """Adds the records that are asked for. Those that were erased before still leave a trail."""
    target = plan.target
    if target.answer and target == Target(answer=target.answer):
        trail.answers.add(target.answer)  # a memory of it can outlive it and its records
    for record in _candidates(log, target):
        words, author = _words(record), _author(record)
        is_theirs = _is_by(target, author, record)
        if not ((is_theirs or _is_by(target, record.subject, record)) and target.is_in(words)):
            continue
        if any(words):
            plan.records.append(record.id)
            plan.authors.update((record.subject, author))
        if not is_theirs or target.is_text_only or target.is_period_only:
            continue
        trail.begin(record.recorded_at)
        _follow_saved(trail, record)
        if record.answer_id and record.kind in ASKING_KINDS:
            trail.answers.add(record.answer_id)
        if record.surface != "eval":  # a golden question is its file's, not the person's
            trail.add_message(record.question, author, record.channel)
            trail.statements.add(normalized(record.proposed_sql))
    trail.statements.discard("")


def find_reruns(log: AuditLog, trail: Trail) -> None:
    """Follows a message that a channel saw to the answers that others got with "Run it as me"."""
    if not trail.public:
        return
    for record in log.stream(Filter(kind="answer", since=trail.since)):
        message = normalized(record.question)
        if record.details.get("rerun") and (record.channel, message) in trail.public:
            trail.borrowers[message].add(record.subject)
            trail.answers.add(record.answer_id)


def find_saved(log: AuditLog, trail: Trail) -> None:
    """Follows erased answers to the recipes, dashboards and schedules that they saved."""
    for kind in ("recipe_change", "dashboard_change", "schedule_change"):
        for record in log.stream(Filter(kind=kind, since=trail.since)):
            source = record.details.get(MADE_FROM)
            if record.answer_id in trail.answers or source in trail.answers:
                trail.answers.add(record.answer_id)
                _follow_saved(trail, record)
            elif (
                record.details.get("action") in ("add", "change")
                and record.question
                and source not in trail.retyped
            ):
                item = (SAVED_KINDS[kind], record.details[SAVED_KINDS[kind]])
                trail.savings.setdefault(item, {})[record.answer_id] = record.question


def find_runs(log: AuditLog, trail: Trail) -> None:
    """Follows erased digests and alerts to the answers that they sent."""
    if trail.saved["schedule"]:
        for record in log.stream(Filter(kind="schedule_run", since=trail.since)):
            if record.details.get("schedule") in trail.saved["schedule"]:
                trail.answers.add(record.answer_id)


def find_copies(log: AuditLog, plan: Plan, trail: Trail) -> None:
    """Adds the records, under anyone's name, that repeat erased words."""
    asked_for = set(plan.records)
    for page in pages(log.state, Filter(since=trail.since)):
        for row in page:
            if row["text"] is None or row["id"] in asked_for:
                continue
            record = record_of(row)
            is_copy = record.refers_to in asked_for or _is_copy(trail, record)
            if is_copy and plan.target.is_in(_words(record)):
                plan.copies.append(record.id)


def _candidates(log: AuditLog, target: Target) -> Iterator[Record]:
    wanted = Filter(answer_id=target.answer, since=target.since, before=target.before)
    if target.record:
        # Each record of an answer repeats its question, so erasing one alone would erase nothing.
        for record in log.stream(replace(wanted, first_id=target.record, last_id=target.record)):
            if record.answer_id:
                yield from log.stream(Filter(answer_id=record.answer_id))
            else:
                yield record
        return
    person = target.person
    for page in pages(log.state, wanted):
        for row in page:
            may_name_another = row["subject"] == SEVERAL or _NAMES_AUTHOR.search(row["facts"])
            if person is None or row["subject"] in person or may_name_another:
                yield record_of(row)


def _author(record: Record) -> str:
    """Whose words it holds. A trial or a decision is recorded under whoever made it."""
    if record.kind == "policy_proposal":
        return str(record.details.get("author", record.subject))
    return str(record.details.get("run_as", record.subject))


def _is_by(target: Target, author: str, record: Record) -> bool:
    if target.person is None or author in target.person:
        return True
    if record.subject == SEVERAL:
        with suppress(ValueError, KeyError, TypeError):
            lines = filter(None, record.proposed_sql.split("\n"))
            return any(json.loads(line)["as"] in target.person for line in lines)
    return False


def _follow_saved(trail: Trail, record: Record) -> None:
    """Only its author's record leads to an item: erasing a reviewer leaves what they approved."""
    kind = SAVED_KINDS.get(record.kind, "")
    is_authors = record.details.get("action") in ("add", "change") or record.outcome == "proposed"
    if kind == "dashboard" and record.details.get("action") == "change":
        trail.dashboard_changes.setdefault(record.details[kind], []).append(record.question)
    elif kind in record.details and is_authors:
        trail.saved[kind].add(record.details[kind])
        if kind == "memory" and record.note:
            trail.memory_texts[record.details[kind]] = record.note
        elif kind == "recipe" and record.note:
            trail.recipe_names.add(record.note)


def _is_copy(trail: Trail, record: Record) -> bool:
    if record.answer_id in trail.answers:
        return True
    if kind := SAVED_KINDS.get(record.kind):
        # The reason for overruling the checks is the reviewer's own.
        is_about_erased = record.details.get(kind) in trail.saved[kind]
        return is_about_erased and record.details.get("action") != "overrule"
    if record.surface == "eval":
        asks_again = normalized(record.question) in trail.authors
        return asks_again or normalized(record.proposed_sql) in trail.statements
    if record.answer_id in trail.retyped:
        return False
    return trail.is_held_by(_author(record), record.question)


def _words(record: Record) -> list[str]:
    return [getattr(record, name) for name in PERSONAL]
