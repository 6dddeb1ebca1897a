"""One erasure for every store that holds what people wrote.

`plan_erasure` finds what a `Target` covers and changes nothing, so its result is the preview.
`carry_out` applies that plan. `inventory` says what becomes of each column of the state database.
"""

from steward.bot.service.erasure.people import People, Person
from steward.bot.service.erasure.plan import Plan
from steward.bot.service.erasure.run import carry_out, is_unfinished, plan_erasure
from steward.bot.service.erasure.target import Target

__all__ = ["People", "Person", "Plan", "Target", "carry_out", "is_unfinished", "plan_erasure"]
