"""Words for figures in several currencies, of which none is the highest."""

from collections.abc import Sequence
from typing import Any

from steward.agent.compile.plan import Plan
from steward.agent.scope.currencies import MIXED, code_in
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

MAX_CURRENCIES_SAID = 6


def figures_by_currency(wording: Wording, plan: Plan, rows: Sequence[Sequence[Any]]) -> str:
    """Returns such as "sales was €80.00 and $150.00", or nothing if the table says it better."""
    splits, values = plan.positions("time", "group"), plan.positions("value")
    if len(splits) != 1 or len(values) != 1 or len(rows) > MAX_CURRENCIES_SAID:
        return ""
    group, value = plan.outputs[splits[0]], plan.outputs[values[0]]

    def figure(row: Sequence[Any]) -> str:
        held, amount = row[splits[0]], row[values[0]]
        if code := code_in(held):
            return format_cell(amount, f"currency:{code}", wording.language)
        name = held or wording.say("no_group", name=group.label)
        return wording.say("aside", main=format_cell(amount, MIXED, wording.language), aside=name)

    ordered = sorted(rows, key=lambda row: str(row[splits[0]]))
    return wording.say("was", name=value.label, value=wording.listed(map(figure, ordered)))
