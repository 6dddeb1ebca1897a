"""Finds the dashboard that a message means, and lists those that a person may know of."""

import re
from typing import NamedTuple

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.parts import GRAMMAR
from steward.agent.saved.dashboard.spec import MAX_NAME_LENGTH, key_of
from steward.agent.saved.dashboard.store import SavedDashboard
from steward.agent.saved.dashboard.visible import (
    is_plain_to,
    sees_every_value,
    visible_filters,
    visible_intent,
)
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer, Status
from steward.catalog.words import WORD

MARK = "§"  # stands for the dashboard in the patterns that read the rest of the message
OTHERS_CHECKED = 100
OTHERS_LISTED = 15
SUGGESTED = 4


class Reference(NamedTuple):
    text: str  # with the mark in place of the words that meant the dashboard
    named: list[SavedDashboard]  # those of that name, the asker's first; empty if none was named


def reference_in(inquiry: Inquiry) -> Reference:
    """A name may hold any words, so it is looked up, and the longest that exists wins."""
    text, me = inquiry.text, inquiry.queries.access.subject
    spans: dict[str, tuple[int, int]] = {}
    nouns = list(GRAMMAR.every("noun")[0].finditer(text))
    for noun in nouns[:3]:
        for word in WORD.finditer(text):
            if 0 < noun.start() - word.start() <= MAX_NAME_LENGTH + 2:
                spans.setdefault(
                    key_of(text[word.start() : noun.start()]), (word.start(), noun.end())
                )
            elif 0 < word.end() - noun.end() <= MAX_NAME_LENGTH + 2:
                spans.setdefault(key_of(text[noun.end() : word.end()]), (noun.start(), word.end()))
    found = inquiry.stores.dashboards.named(spans)
    found = [saved for saved in found if saved.owner == me or _may_open(inquiry, saved)]
    key = max((key_of(saved.spec.name) for saved in found), key=len, default="")
    named = sorted((s for s in found if key_of(s.spec.name) == key), key=lambda s: s.owner != me)
    if nouns:
        start, end = spans[key] if named else nouns[0].span()
        text = text[:start] + MARK + text[end:]
    return Reference(re.sub(GRAMMAR.every("around_mark")[0], MARK, text), named)


def list_answer(inquiry: Inquiry, opening: str = "", status: Status = "answered") -> Answer:
    queries, store, me = inquiry.queries, inquiry.stores.dashboards, inquiry.queries.access.subject
    wording = queries.wording
    own = [saved.spec.name for saved in store.of(me)]
    sees_all = sees_every_value(queries.scope)
    others: list[str] = []
    for saved in store.of_others(me, OTHERS_CHECKED):
        name = saved.spec.name
        is_new = len(others) < OTHERS_LISTED and key_of(name) not in map(key_of, [*own, *others])
        if is_new and (sees_all or is_plain_to(inquiry, name)) and _may_open(inquiry, saved):
            others.append(name)
    lines = [opening, "" if own else wording.say("dashboard_none")]
    for key, names in (("dashboard_yours", own), ("dashboard_others", others)):
        quoted = wording.listed(wording.say("quoted", text=name) for name in names)
        lines.append(wording.say(key, names=quoted) if names else "")
    return wording.answer(
        "\n".join(filter(None, lines)),
        status,
        analysis={"kind": "dashboards", "own": own, "others": others},
        suggestions=tuple(
            wording.say("dashboard_open", name=n) for n in [*own, *others][:SUGGESTED]
        ),
        personal=True,
    )


def _may_open(inquiry: Inquiry, saved: SavedDashboard) -> bool:
    """Without running it. A dashboard that fails this looks like one that does not exist."""
    try:
        visible_filters(inquiry, saved.spec.filters)
    except UnknownName:
        return False
    for tile in saved.spec.tiles:
        try:
            if tile.intent:
                visible_intent(inquiry, tile.intent)
                return True
        except UnknownName:
            continue
        if tile.question and inquiry.parser.tokens(tile.question.messages[0]).of_kind("name"):
            return True
    return False
