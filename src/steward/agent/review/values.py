"""Values in conditions that match no row, and figures that rest on a mask."""

from collections.abc import Iterator

from sqlglot import exp

from steward.agent.parse.values import ValueFinder
from steward.agent.queries.queries import Queries
from steward.agent.review.finding import Finding
from steward.agent.review.statement import Origin, Statement
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.words import value_key
from steward.policy.access import Treatment
from steward.policy.request import Result

MAX_VALUES_CHECKED = 12


def check_values(queries: Queries, finder: ValueFinder, statement: Statement) -> Iterator[Finding]:
    """Looks only in the asker's own rows, so a finding tells nothing of the others."""
    for origin, text in list(_compared_texts(statement))[:MAX_VALUES_CHECKED]:
        field = Field(table=origin.table.name, name=origin.column.name)
        if (
            not finder.is_clear(field)
            or queries.protected(text) != text
            or finder.holds(field, text)
        ):
            continue
        message = f"No row has {origin} = '{text}'."
        if queries.scope.settings.model.share_rows and not origin.column.pii:
            message += _nearest(queries.wording, finder, field, text)
        yield Finding("unknown_value", message)


def _compared_texts(statement: Statement) -> Iterator[tuple[Origin, str]]:
    for test in statement.tree.find_all(exp.EQ, exp.NEQ, exp.In):
        sides = [test.this, *(test.expressions or filter(None, [test.args.get("expression")]))]
        origin = next(filter(None, map(statement.origin, sides)), None)
        if origin and origin.column.kind == "text":
            yield from ((origin, side.name) for side in sides if side.is_string and side.name)


def _nearest(wording: Wording, finder: ValueFinder, field: Field, text: str) -> str:
    key = value_key(text)
    hits = finder.search(field, [text]).get(key) or [
        *filter(None, map(finder.confirmed, finder.indexed([key]).get(key, ())))
    ]
    places = []
    for hit in (hit for hit in hits if not wording.definitions.is_personal(hit.field)):
        column = wording.definitions.dimension(hit.field).column
        if column:
            wording.cite(column.table, [column.column])
            places.append(f"{column} = '{hit.values[0]}'")
    return f" The data has {' and '.join(places[:3])}." if places else ""


def check_masked(statement: Statement, result: Result) -> Iterator[Finding]:
    """A mask may be shown, and a hash counted or matched. Any other use only looks right."""
    for node in statement.tree.find_all(exp.Column):
        origin, parent = statement.origin(node), node.parent
        treatment = result.masks.get(str(origin))
        is_shown = isinstance(parent, exp.Select | exp.Alias | exp.Group)
        is_matched = isinstance(parent, exp.Distinct | exp.Count) or (
            isinstance(parent, exp.EQ) and not parent.find(exp.Literal)
        )
        if treatment and not (is_shown or (treatment is Treatment.HASH and is_matched)):
            yield Finding("masked", f"{origin} is masked for this person: do not compute with it.")
