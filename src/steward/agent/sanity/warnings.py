"""The checks that every answer with figures goes through."""

from steward.agent.answer import Evidence
from steward.agent.compile.plan import Plan
from steward.agent.intent import Intent
from steward.agent.sanity.figures import bounds, swings
from steward.agent.sanity.freshness import gaps, unfinished
from steward.agent.work import Work


def warn_of_oddities(work: Work, intent: Intent, plan: Plan, evidence: Evidence) -> None:
    """The warnings go before every other notice."""
    warnings = [*bounds(work, plan, evidence)]
    if intent.measures and (intent.period or intent.grain):
        warnings += [*gaps(work, intent), *unfinished(work, intent, evidence)]
    # The rows of a ranking are not neighbours in time.
    if intent.compare or not (intent.ranking or intent.thresholds):
        warnings += swings(work, plan, evidence)
    work.notices[:0] = warnings
