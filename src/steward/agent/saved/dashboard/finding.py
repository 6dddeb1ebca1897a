"""Finds the dashboard that a task means, and lists those that a person may know of."""

from collections.abc import Collection
from typing import NamedTuple

from steward.agent.analyses.runner import Runner
from steward.agent.parse.parser import Parser
from steward.agent.saved.dashboard.spec import Dashboard, key_of
from steward.agent.saved.dashboard.store import DashboardStore, SavedDashboard
from steward.agent.saved.dashboard.tasks import (
    ChangeDashboard,
    DashboardTask,
    ShowDashboard,
    dashboard_in_thread,
)
from steward.agent.saved.dashboard.visible import (
    is_plain_to,
    sees_every_value,
    visible_filters,
    visible_task,
)
from steward.agent.saved.sentences import period_of
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer, Status
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.task import Last, Task

OTHERS_CHECKED = 100
OTHERS_LISTED = 15
SUGGESTED = 4


class Found(NamedTuple):
    spec: Dashboard
    own_id: int | None = None  # None if the asker may not change what is stored
    is_draft: bool = False  # it lives in the thread


class Finder:
    """The dashboards of one asker. One that they may not open is one that does not exist."""

    def __init__(self, parser: Parser, store: DashboardStore, analyses: Runner, last: Last) -> None:
        self._parser, self._store, self._analyses = parser, store, analyses
        self._wording, self._me = parser.queries.wording, parser.queries.access.subject
        self.in_thread = dashboard_in_thread(last)

    def find(self, task: DashboardTask) -> Found | None:
        """Returns the dashboard of that name, or else the thread's, or else the asker's own."""
        name, draft = task.name, task.draft
        if thread := self.in_thread:
            is_same = key_of(name) == key_of(thread.name_afterwards)
            if not name or (is_same and isinstance(task, ChangeDashboard)):
                name, draft = thread.name_afterwards, draft or thread.draft
        if draft:
            return Found(draft, is_draft=True)
        if name:
            return next(map(self._found, self.named([key_of(name)])), None)
        own = self._store.of(self._me)
        # What cannot be undone is never done to a guess.
        only_adds = task.to_json().keys() - {"from_last"} == {"kind", "add"}
        is_harmless = isinstance(task, ShowDashboard) or only_adds
        if len(own) == 1 or (own and is_harmless):
            return self._found(self._store.with_tasks(own[0]))
        return None

    def named(self, keys: Collection[str]) -> list[SavedDashboard]:
        """Returns those with one of these name keys, the asker's own first."""
        found = map(self._store.with_tasks, self._store.named(keys))
        usable = [saved for saved in found if saved.owner == self._me or self._may_open(saved)]
        return sorted(usable, key=lambda saved: saved.owner != self._me)

    def own_names(self) -> list[str]:
        return [saved.spec.name for saved in self._store.of(self._me)]

    def listing(self, opening: str = "", status: Status = "answered") -> Answer:
        wording = self._wording
        own = self.own_names()
        sees_all = sees_every_value(wording.scope)
        others: list[str] = []
        for saved in self._store.of_others(self._me, OTHERS_CHECKED):
            name = saved.spec.name
            if len(others) == OTHERS_LISTED or key_of(name) in map(key_of, [*own, *others]):
                continue
            is_nameable = sees_all or is_plain_to(self._parser, name)
            if is_nameable and self._may_open(self._store.with_tasks(saved)):
                others.append(name)
        lines = [opening, "" if own else wording.say("dashboard_none")]
        for key, names in (("dashboard_yours", own), ("dashboard_others", others)):
            quoted = wording.listed(wording.say("quoted", text=name) for name in names)
            lines.append(wording.say(key, names=quoted) if names else "")
        offers = (wording.say("dashboard_open", name=name) for name in [*own, *others])
        return wording.answer(
            "\n".join(filter(None, lines)),
            status,
            analysis={"kind": "dashboards", "own": own, "others": others},
            suggestions=tuple(offers)[:SUGGESTED],
            personal=True,
        )

    def is_visible(self, task: Task | None) -> bool:
        """Whether the asker may see all that a tile names. It is not run."""
        try:
            return bool(task and self._analyses.describe(visible_task(self._parser, task)))
        except (UnknownName, AskBack):
            return False

    def _may_open(self, saved: SavedDashboard) -> bool:
        try:
            visible_filters(self._parser, saved.spec.filters)
        except UnknownName:
            return False
        return any(self.is_visible(tile.task) for tile in saved.spec.tiles)

    def _found(self, saved: SavedDashboard) -> Found:
        spec = saved.spec
        if spec.has_unread_period:  # its owner has left; dates mean the same to everyone
            spec = spec.changed(period=period_of(Parser(self._parser.queries), spec.period_words))
        # Messages that are run again are someone else's, and must not change the asker's own.
        is_own = saved.owner == self._me and not self._wording.scope.question.rerun
        return Found(spec, saved.id if is_own else None)
