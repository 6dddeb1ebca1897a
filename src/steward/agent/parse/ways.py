"""Gives a field the way that the words beside it name: a role, a foreign key or a table."""

from collections.abc import Sequence

from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.routes import Route, via_of
from steward.catalog.terms import Fit


def join_ways_to_values(tokens: Tokens, meanings: Meanings) -> None:
    """In "owner Ann" and "owners in Sales", the name says by which way the value is reached."""
    for name in tokens.of_kind("name"):
        is_other = meanings.metrics(name) or meanings.fit(name) is Fit.CURATED
        is_group = tokens.before(name).has("by", "each")
        if is_other or is_group or (meanings.names_table(name) and not name.via):
            continue
        ways = meanings.ways(name)
        first = value = tokens.after(name, "is", "not", "prep")
        while value.kind == "value" and _lead_along(value, ways, meanings):
            value.owner = name
            is_listed = tokens.after(value).has("and", "or")
            value = tokens.after(value, "and", "or") if is_listed else name
        if first.owner is name:
            links = tokens[tokens.index(name) + 1 : tokens.index(first)]
            kept = [word for word in links if word.has("not")]
            # "For owners not in Sales" becomes "not in Sales".
            opening = [word for word in [tokens.before(name)] if kept and word.has("prep")]
            tokens.drop(name, *opening, *(word for word in links if word not in kept))


def _lead_along(token: Token, ways: Sequence[str], meanings: Meanings) -> bool:
    """Keeps only the token's readings that lie along one of the ways, if it has any."""
    definitions = meanings.definitions
    along = tuple(
        value._replace(field=value.field.model_copy(update={"via": via}))
        for via in ways
        for value in token.values
        if definitions.reaches(meanings.end_of(via), value.field)
        if not meanings.has_own_way(value.field)
    )
    token.values = along or token.values
    return bool(along)


def through(wording: Wording, starts: Sequence[str], named: Sequence[str], field: Field) -> Field:
    """Returns the field as it is reached through a named table, as in "shops in Coast".

    `starts` are the tables whose rows are measured. A way that passes it anyway is left alone.
    """
    view, end = wording.view, wording.definitions.home(field)
    tables = [t for t in named if t != end and all(view.routes(start, t) for start in starts)]
    if field.via or len(tables) != 1 or not (onward := view.ways(tables[0], end)):
        return field

    def passes(start: str, route: Route) -> bool:
        return tables[0] in (start, *(join.one for join in route))

    if all(passes(start, route) for start in starts for route in view.ways(start, end)):
        return field
    vias = {wording.join(via_of(r[0])): via_of(r[0]) for r in onward if view.sees_route(r)}
    if not vias:
        raise UnknownName
    text = wording.say("which_route", table=wording.table(end))
    via = wording.choices.pick(f"way:{tables[0]}:{end}", text, vias, confirm=len(onward) > 1)
    return field.model_copy(update={"via": via})
