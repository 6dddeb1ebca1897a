"""Plans an erasure over every store, and carries the plan out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import sqlalchemy as sa

from steward.audit.entry import Entry
from steward.audit.erasure import BATCH_SIZE, drop_old_copies, erase_records
from steward.audit.log import store_errors
from steward.audit.search import Filter
from steward.bot.service.erasure import administration, knowledge, log, quality, saved
from steward.bot.service.erasure.answers import StoredAnswers
from steward.bot.service.erasure.inventory import ERASED_COLUMNS
from steward.bot.service.erasure.leftovers import note_leftovers, project_files
from steward.bot.service.erasure.plan import Plan, Trail
from steward.bot.service.erasure.shared import Shared
from steward.bot.service.erasure.target import ERASED, Target
from steward.bot.service.project import Project
from steward.core.documents import replace_file
from steward.core.redis_link import link_of
from steward.core.sequences import batches

if TYPE_CHECKING:
    from redis import Redis

_AGAIN = "Run the same erasure again."


def plan_erasure(project: Project, target: Target) -> Plan:
    """Finds all that the erasure would change, and changes nothing."""
    plan, trail, files = Plan(target), Trail(), project_files(project.root)
    stored = StoredAnswers(project, plan, trail, files)
    with store_errors("read"):
        log.find_records(project.audit, plan, trail)
        stored.find_asked_for()
        if target.is_text_only:
            trail = Trail()  # every copy holds the text, and so is found without one
            _find_saved_and_derived(project, plan, trail)
            knowledge.find_passages(project, plan)
            knowledge.find_annotations(project, plan)
        elif not target.is_period_only:  # a period takes what was asked, not what was saved
            _follow_trail(project, plan, trail, stored)
        stored.finish()
        if target.is_text_only:
            note_leftovers(project, plan, files)
    if target.person and target.person.doubtful:
        plan.notes.append(
            f"An alias is or was shared with {', '.join(sorted(target.person.doubtful))}. "
            "If that is the same person, erase that id too."
        )
    plan.count("records", len(plan.records) + len(plan.copies))
    return plan


def _follow_trail(project: Project, plan: Plan, trail: Trail, stored: StoredAnswers) -> None:
    if trail.since:
        log.find_reruns(project.audit, trail)
        stored.find_follow_ups()
        log.find_saved(project.audit, trail)
        stored.find_on_trail()
    shared = _find_saved_and_derived(project, plan, trail)
    if trail.since:
        log.find_runs(project.audit, trail)
        stored.find_on_trail()
        stored.find_showing(shared)
        log.find_copies(project.audit, plan, trail)


def _find_saved_and_derived(project: Project, plan: Plan, trail: Trail) -> Shared:
    shared = saved.find_saved(project, plan, trail)
    quality.find_cases(project, plan, trail)
    quality.find_grades(project, plan, trail, shared)
    quality.find_trials(project, plan, trail, shared)
    administration.find_reasons(project, plan, trail)
    administration.find_token_names(project, plan)
    return shared


def carry_out(project: Project, plan: Plan, by: Entry) -> list[str]:
    """Erases for good, and returns what could not be done. `by` says who asks, and why.

    Copies go before the originals that lead to them, so an erasure that is interrupted leaves a
    valid log, and running it again finishes it.
    """
    audit, by = project.audit, replace(by, kind="erasure", note=_reason(plan.target, by.note))
    unexplained = replace(by, note="")
    with store_errors("written"):
        begun = audit.append(replace(by, outcome="begun", details={"counts": plan.summary()}))
        problems = list(_change_files(project, plan))
        for step in plan.first:
            step(unexplained)
        with project.state.begin() as connection:
            for statement in plan.statements:
                connection.execute(statement)
            for memory in plan.forgotten:  # other checkouts drop their case files by this record
                details = {"action": "forget", "memory": memory}
                forgetting = replace(unexplained, kind="memory_change", details=details)
                audit.append(forgetting, connection)
            for ids in batches(plan.copies, BATCH_SIZE):
                erase_records(audit, connection, ids, by)
        for ids in batches(plan.records, BATCH_SIZE):  # questions are answered between these
            with project.state.begin() as connection:
                erase_records(audit, connection, ids, by)
        if plan.target.is_text_only:
            knowledge.rebuild_passage_index(project)
    problems += [*_empty_result_cache(project), *_compact(project.state)]
    audit.append(replace(unexplained, refers_to=begun, outcome="incomplete" if problems else "ok"))
    return problems


def is_unfinished(project: Project) -> bool:
    """Whether the latest erasure was interrupted, or could not do all of its work."""
    erasures = project.audit.stream(Filter(kind="erasure"), newest_first=True)
    return next((record.outcome for record in erasures if record.outcome), "ok") != "ok"


def _reason(target: Target, reason: str) -> str:
    """A reason that names the text would write it back into the log."""
    if target.text is None or not target.is_in(reason):
        return reason
    rest = re.sub(re.escape(target.text.strip()), ERASED, reason, flags=re.IGNORECASE)
    return ERASED if target.is_in(rest) else rest


def _change_files(project: Project, plan: Plan) -> Iterator[str]:
    for path, content in plan.files.items():
        try:
            replace_file(path, content)
        except OSError as error:  # a server's project folder may be read-only
            name = path.relative_to(project.root)
            yield f"Cannot change {name}: {error.strerror}. Remove the erased words from it."


def _empty_result_cache(project: Project) -> Iterator[str]:
    """Cached results are sealed and name nobody, so all of them go."""
    link = link_of(project.settings)
    if link is None:
        return

    def empty(client: "Redis") -> bool:
        for keys in batches(client.scan_iter(f"{link.prefix}:result:*", count=1000), 1000):
            client.delete(*keys)
        return True

    if not link.attempt(empty):
        yield f"Redis cannot be reached, so it may still hold results. {_AGAIN}"


def _compact(state: sa.Engine) -> Iterator[str]:
    """Both engines leave old versions of rows in their files until a vacuum."""
    # ANALYZE replaces the sample values that Postgres keeps of each column.
    is_sqlite = state.dialect.name == "sqlite"
    statement = "VACUUM" if is_sqlite else f"VACUUM (ANALYZE) {', '.join(ERASED_COLUMNS)}"
    try:
        with state.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(statement)
        if not drop_old_copies(state):
            yield f"A long read keeps old text in the state database's write-ahead log. {_AGAIN}"
    except sa.exc.OperationalError as error:
        cause = str(error.orig).partition("\n")[0]
        yield f"The state database's free space may still hold the text ({cause}). {_AGAIN}"
