"""Asks whether an amount is in its parent's currency, where it may as well be in the firm's own."""

from steward.agent.queries.currencies.lookups import Amounts
from steward.agent.queries.queries import Queries
from steward.agent.tasks.intent import Field
from steward.catalog.entries import Finding
from steward.catalog.findings import entries_for
from steward.catalog.model import ColumnRef, Table

VARIES, FIXED = "varies", "fixed"


def settle_doubts(queries: Queries, amounts: list[Amounts]) -> bool:
    """Asks about each doubtful amount. Returns whether any turns out to be in one currency."""
    currencies, has_changed = queries.scope.currencies, False
    for each in amounts:
        # Whoever cannot read the currency is not told of it, and gets no figure over several.
        for field in each.columns if currencies.is_clear(each.currency) else ():
            table = queries.view.whole_table(field.table)
            for finding in table.open_findings if table else ():
                is_doubt = finding.kind == "currency" and not finding.supported
                if not (table and is_doubt and field.name in finding.columns[1:]):
                    continue
                if _reading(queries, table, finding, field, each.currency) == FIXED:
                    currencies.take_as_fixed(ColumnRef(field.table, field.name))
                    has_changed = True
    return has_changed


def _reading(
    queries: Queries, table: Table, finding: Finding, field: Field, currency: ColumnRef
) -> str:
    wording, catalog = queries.wording, queries.access.catalog
    parts = {"name": wording.field(field), "table": wording.table(currency.table)}
    chosen = queries.rulings.ask(
        f"guess:{table.name}.{finding.name}",
        wording.say("currencies_doubt", **parts),
        {name: wording.say(f"currencies_doubt_{name}", **parts) for name in (VARIES, FIXED)},
        lambda name: entries_for(catalog, table, finding, name == VARIES),
    )
    wording.note(f"currencies_taken_{chosen}", **parts)
    return chosen
