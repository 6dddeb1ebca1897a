"""Checks a proposed metric against its own rows, before it is offered."""

import sqlglot
from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.tasks.answer import Answer
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.proposal import Proposal
from steward.bot.service.drafting.things import Ground

_MOST = 0.5


def is_sound(ground: Ground, proposal: Proposal, answer: Answer) -> bool:
    """Whether its filter keeps a row, and most of its rows have its date."""
    entry = proposal.entry
    if proposal.section != "metrics" or "table" not in entry:
        return True
    return not _is_empty(proposal, answer) and _has_its_date(ground, proposal)


def _is_empty(proposal: Proposal, answer: Answer) -> bool:
    entry = proposal.entry
    if "filter" not in entry or {"active", "over_time"} & set(entry) or not answer.evidence:
        return False  # a level may be nil today, and have a past
    nothing = 0 if entry["sql"].lower().startswith("count(") else None
    return all(row[-1] == nothing for row in answer.evidence[0].rows)


def _has_its_date(ground: Ground, proposal: Proposal) -> bool:
    time, where = (
        sqlglot.condition(proposal.entry.get(key, "TRUE"), dialect=ground.view.dialect)
        for key in ("time", "filter")
    )
    if not isinstance(time, exp.Column):
        return True
    thing = ground.things.get(time.table or proposal.table)
    if not (thing and thing.sees(time.name)):
        return True
    rows = sql.on_table(conjuncts(where), time.table)
    return thing.share(thing.happened(time.name), *rows) > _MOST
