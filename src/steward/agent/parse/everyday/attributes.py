"""Reads "the price of each ticket type" as a list: each has one, so nothing is added up."""

from steward.agent.language import word_list
from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.tokens import Token
from steward.agent.tasks.intent import Measure
from steward.catalog.words import name_words


def table_with_attribute(draft: Draft, meanings: Meanings) -> str | None:
    """Returns the table whose own column is asked for, and makes that column one to list."""
    tokens, asked = draft.tokens, draft.names("measure")
    others = [token for token in tokens.of_kind("name", "value") if token not in asked]
    is_plain = not (draft.windows or draft.grain or draft.rank or draft.marks - {"show", "list"})
    if not (is_plain and len(asked) == len(others) == 1):
        return None
    [token], [owner] = asked, others
    if token.function or token.test or token.taught or meanings.metrics(token):
        return None
    table = _table_of(owner, meanings)
    if table is None or owner.start < token.start:
        return None
    definitions, quantities = meanings.definitions, meanings.quantities(token)
    closest = best(quantities)
    own = [
        field
        for _, field in quantities
        if field.table == table and (column := definitions.column(field))
        if field in closest or name_words(column.name)[:-1] == name_words(token.text)
        if field in closest or column.unit
    ]
    if len(own) != 1 or definitions.metric(Measure(function="sum", of=own[0])).timing.level:
        return None
    # "Quantity by product" and "the quantity of each product" may well ask for what was sold.
    is_level = not word_list("levels").isdisjoint(name_words(token.text))
    if not is_level or (closest != own and tokens.before(owner).has("by")):
        return None
    token.terms = tuple(t for t in token.terms if (t.owner, t.name) == (table, own[0].name))
    token.role = "group"
    tokens.drop(token)
    tokens.append(token)  # the column follows the name
    return table


def _table_of(token: Token, meanings: Meanings) -> str | None:
    """Returns the table of "each plan", or the one in which the value names a row."""
    if token.kind == "value":
        fields = [value.field for value in token.values]
        is_name = len(fields) == 1 and meanings.is_label(fields[0]) and not fields[0].via
        return fields[0].table if is_name and not token.negated else None
    tables = meanings.tables(token) if meanings.names_table(token) and not token.via else []
    is_each = len(tables) == 1 and token.role == "group" and token.lead & {"by", "each"}
    return tables[0] if is_each and meanings.definitions.table(tables[0]).label else None
