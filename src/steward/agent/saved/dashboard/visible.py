"""What of someone else's dashboard a person may be shown, before any of it runs."""

from collections.abc import Iterable

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.tokens import Value
from steward.agent.scope.definitions import UnknownName
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Filter, Intent, swap_measure
from steward.catalog.view import MAX_TABLES_CHECKED


def visible_filters(inquiry: Inquiry, filters: Iterable[Filter]) -> tuple[Filter, ...]:
    """With only the values in the viewer's rows, which selects the same rows for them.

    Raises UnknownName if a field is hidden or masked, or no wanted value is left.
    """
    finder, seen = inquiry.parser.finder, []
    for condition in filters:
        if not finder.is_clear(condition.field):
            raise UnknownName
        if condition.test != "in":
            seen.append(condition)
        elif found := finder.confirmed(Value(condition.field, condition.values)):
            seen.append(condition.model_copy(update={"values": found.values}))
        elif not condition.negated:
            raise UnknownName
    return tuple(seen)


def visible_intent(inquiry: Inquiry, intent: Intent) -> Intent:
    definitions = inquiry.queries.definitions
    for field in intent.groups:
        definitions.dimension(field)
    if intent.rows_of:
        definitions.table(intent.rows_of)
    for measure in intent.measures:
        definitions.aggregates(measure)
        filters = visible_filters(inquiry, measure.filters)
        intent = swap_measure(intent, measure, measure.model_copy(update={"filters": filters}))
    return intent.model_copy(update={"filters": visible_filters(inquiry, intent.filters)})


def is_plain_to(inquiry: Inquiry, text: str) -> bool:
    """Free text may quote anything, so every word must be one that the viewer could ask about."""
    return not inquiry.parser.tokens(text, search=False).of_kind("unknown", "number")


def sees_every_value(scope: Scope) -> bool:
    if not scope.view.sees_everything():
        return False
    tables = map(scope.access.table, scope.view.table_names(MAX_TABLES_CHECKED))
    return all(
        not each.min_group_size
        and all(scope.access.sees_clear(each.table.name, c.name) for c in each.table.columns)
        for each in filter(None, tables)
    )


def cite_name(inquiry: Inquiry, name: str) -> None:
    """So that the audience rule covers what a name mentions."""
    meanings, wording = inquiry.parser.meanings, inquiry.queries.wording
    for token in inquiry.parser.tokens(name, search=False).of_kind("name", "value"):
        for value in token.values[:1]:
            wording.field(value.field)
        for measure in meanings.metrics(token)[:1]:
            wording.measure(measure)
        for _, field in meanings.groups(token)[:1]:
            wording.field(field)
