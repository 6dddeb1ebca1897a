"""Asks which way a bare word takes, where a table reaches another by several."""

from collections.abc import Iterator

from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.proposal import settled
from steward.bot.service.drafting.questions import MAX_QUESTIONS
from steward.bot.service.drafting.replies import Reply
from steward.bot.service.drafting.steps import Fork, Item, Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.catalog.findings import Entries, listed
from steward.catalog.model import Join
from steward.catalog.routes import Route, meeting_of, way_ruling
from steward.catalog.words import spoken


def which_ways(ground: Ground) -> Step:
    """Has no items unless a question would be asked back, or would go an unlikely way."""
    measured = {metric.table for metric in ground.view.metrics() if metric.table in ground.things}
    reached = {name: ground.view.reachable(name) for name in sorted(filter(None, measured))}
    items, is_due = [], False
    for thing in ground.things.values():
        users = [name for name, ends in reached.items() if thing.name in (name, *ends)]
        for fork in _forks(thing) if users else ():
            items.append(_item(thing, fork, users))
            is_due |= {way[0] for way in ground.view.ways(thing.name, fork.end)} != {fork.likely}
    title = "Which way does a bare word take? To pick another, reply as in: all; 2 means COLUMN"
    return Step("findings", title, tuple(items[:MAX_QUESTIONS]) if is_due else ())


def chosen_ways(step: Step, reply: Reply) -> Entries:
    parts = []
    for number, item in enumerate(step.items, start=1):
        fork = item.subject
        assert isinstance(fork, Fork)
        join = fork.likely if number in reply.kept else None
        for change in (each for each in reply.changes if each.subject == number):
            named = [first for first in fork.ways if is_one_of(change.text, _names(first))]
            if change.kind != "means" or len(named) != 1:
                keys = listed([first.many_columns[-1] for first in fork.ways], "or")
                reply.mistakes.append(f"{number}: Write “{number} means” and then {keys}.")
            join = next(iter(named), None)
        parts.append(settled(item.table, item.id, bool(join)))
        parts += [settled(item.table, way_ruling(fork.end, join), True)] if join else []
    return combined(*parts)


def _forks(thing: Thing) -> Iterator[Fork]:
    ground, view = thing.ground, thing.ground.view
    for end, other in ground.things.items():
        is_calendar = any(finding.kind == "calendar" for finding in other.whole.findings)
        if other is thing or is_calendar or way_ruling(end) in thing.whole.settled:
            continue
        routes = [
            route
            for route in view.routes(thing.name, end)
            if all(view.join(str(join)) and not (join.valid or join.backwards) for join in route)
        ]
        # Ways that meet sooner are asked about there.
        ways = {
            route[0]: route
            for route in reversed(routes)
            if any(o[0] != route[0] and meeting_of(route, o) == end for o in routes)
        }
        if ways and not any(join.default and join.one == end for join in ways):
            yield Fork(end, dict(reversed(ways.items())), _likely(thing, ways))


def _likely(thing: Thing, ways: dict[Join, Route]) -> Join | None:
    """A row's own key comes first, then its document, a named way, and one that passes no staff."""
    things = thing.ground.things

    def is_by_staff(route: Route) -> bool:
        return any(j.one in things and things[j.one].is_one_of("people") for j in route[:-1])

    for found in (
        [first for first, route in ways.items() if len(route) == 1],
        [first for first in ways if thing.header and first == thing.header[0]],
        [first for first, route in ways.items() if route[-1].default],
        [first for first, route in ways.items() if not is_by_staff(route)],
    ):
        if found:
            return None if found[1:] else found[0]
    return None


def _item(thing: Thing, fork: Fork, users: list[str]) -> Item:
    view, noun = thing.ground.view, thing.ground.things[fork.end].noun
    following = [
        name
        for name in users
        if all(thing.name in (join.many for join in way) for way in view.routes(name, fork.end))
    ]
    rows = listed(following or [thing.name], "or")
    others = listed([_shown(route) for j, route in fork.ways.items() if j != fork.likely], "or")
    title = f"For {rows}, should Steward go on asking which {noun} is meant?"
    note = f"The ways: {others}."
    if fork.likely:
        title = f"For {rows}, does “{noun}” mean {_shown(fork.ways[fork.likely])}?"
        note = f"It could also be {others}."
    elif len(ways := view.ways(thing.name, fork.end)) == 1 and ways[0] in fork.ways.values():
        usual = _shown(ways[0])
        title = f"For {rows}, “{noun}” means {usual}, unless you pick another."
    return Item(thing.name, way_ruling(fork.end), title, note=note, subject=fork)


def _shown(route: Route) -> str:
    return " → ".join(f"{join.many}.{join.many_columns[-1]}" for join in route)


def _names(join: Join) -> list[str]:
    key = join.many_columns[-1]
    return [key, f"{join.many}.{key}", join.one, *([spoken(join.role)] if join.role else [])]
