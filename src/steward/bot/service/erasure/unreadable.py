"""Finds what was sealed under an earlier mask key, and so cannot be searched.

It may hold the erased words, and would show them again if that key came back. So it goes.
"""

from typing import Any

import sqlalchemy as sa

from steward.bot.service.erasure.plan import Plan, Trail
from steward.bot.service.project import Project
from steward.bot.service.quality.tables import memory_reviews
from steward.bot.service.tables import WITH_AN_ANSWER, answers, chat_events, eval_runs


def find_unreadable(project: Project, plan: Plan, trail: Trail, deleted: set[str]) -> None:
    """Call it only if something may be erased. `deleted` has the answers that go anyway."""
    since = None if plan.target.text else trail.since  # no copy is older than its original
    lost = _unreadable(project, answers.c.id, answers.c.created_at >= since if since else None)
    lost = [answer_id for answer_id in lost if answer_id not in deleted]
    for column in WITH_AN_ANSWER:
        plan.delete(column, lost)
    plan.delete(answers.c.id, lost)

    runs = _unreadable(project, eval_runs.c.id, eval_runs.c.created_at >= since if since else None)
    plan.delete(eval_runs.c.id, runs)
    trials = _unreadable(project, memory_reviews.c.memory_id)
    plan.update(memory_reviews.c.memory_id, trials, sealed=None)
    events = _unreadable(project, chat_events.c.id)
    plan.update(chat_events.c.id, events, sealed=None, pending=False, cancelled=True)

    if count := len(lost) + len(runs) + len(trials) + len(events):
        plan.count("unreadable", count)
        plan.notes.append(
            "What an earlier mask key sealed cannot be searched, so all of it that could hold the "
            "words goes. With that key put back first, only what does hold them would go."
        )


def _unreadable(
    project: Project, key: sa.Column[Any], only: sa.ColumnElement[bool] | None = None
) -> list[Any]:
    sealed = key.table.c.sealed
    query = sa.select(key, sealed).where(sealed.is_not(None), sa.true() if only is None else only)
    with (
        project.state.connect() as connection,
        connection.execution_options(yield_per=100).execute(query) as rows,
    ):
        return [found for found, value in rows if not project.sealer.fits(value)]
