"""The dashboard in hand: shows it, and keeps a change only for its owner."""

from dataclasses import dataclass
from typing import Self

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.finding import list_answer
from steward.agent.saved.dashboard.reply import dashboard_answer
from steward.agent.saved.dashboard.spec import Dashboard
from steward.agent.saved.dashboard.store import NameTaken, SavedDashboard
from steward.agent.saved.dashboard.view import View, view_of
from steward.agent.saved.replay import refuse_personal, saving_entry
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined


@dataclass(frozen=True)
class Desk:
    inquiry: Inquiry
    spec: Dashboard
    own_id: int | None = None  # else it is a draft, which lives in the thread
    is_of_last: bool = False  # what is saved comes from the answer before, which was called "this"

    @classmethod
    def of(cls, inquiry: Inquiry, saved: SavedDashboard) -> Self:
        """Messages that are run again are someone else's, and must not change the asker's own."""
        queries = inquiry.queries
        is_own = saved.owner == queries.access.subject and not queries.scope.question.rerun
        return cls(inquiry, saved.spec, saved.id if is_own else None)

    @classmethod
    def in_thread(cls, inquiry: Inquiry) -> Self | None:
        if "draft" in inquiry.state:
            return cls(inquiry, Dashboard.model_validate(inquiry.state["draft"]))
        saved = inquiry.stores.dashboards.get(inquiry.state["id"]) if inquiry.state else None
        return saved and cls.of(inquiry, saved)

    def show(self, spec: Dashboard | None = None) -> Answer:
        """With `spec`, a variant that is not kept."""
        queries = self.inquiry.queries
        try:
            view = view_of(self.inquiry, spec or self.spec)
        except UnknownName:
            view = None
        if view and view.panels:
            return self._shown(view, self.own_id)
        if self.own_id:
            raise Declined("dashboard_unusable", queries.wording.say("dashboard_unusable"))
        return list_answer(self.inquiry, queries.wording.say("dashboard_not_found"), "clarify")

    def change(self, spec: Dashboard) -> Answer:
        queries = self.inquiry.queries
        view = self._checked(spec, self.spec)
        if self.own_id is None:
            return self._shown(view, None, queries.wording.say("dashboard_draft"))
        return self._shown(
            view, self._save(spec, self.own_id), queries.wording.say("dashboard_changed")
        )

    def save_new(self, view: View) -> Answer:
        queries = self.inquiry.queries
        wording = queries.wording
        if queries.scope.question.rerun:
            return self._shown(view, None)
        limit = queries.scope.settings.chat.dashboards_per_person
        if len(self.inquiry.stores.dashboards.of(queries.access.subject)) >= limit:
            raise Declined("too_many_dashboards", wording.say("dashboard_too_many", limit=limit))
        wording.note("dashboard_how_to_change", name=view.spec.name)
        return self._shown(view, self._save(view.spec, None), wording.say("dashboard_saved"))

    def copy(self, spec: Dashboard) -> Answer:
        return self.save_new(self._checked(spec, spec))

    def delete(self) -> Answer:
        inquiry, queries = self.inquiry, self.inquiry.queries
        wording = queries.wording
        if self.own_id is None:
            raise Declined("not_owner", wording.say("dashboard_not_yours"))
        inquiry.stores.dashboards.delete(self.own_id, queries.entry())
        inquiry.state, inquiry.is_command = {}, True
        return wording.answer(wording.say("dashboard_deleted"))

    def _checked(self, spec: Dashboard, old: Dashboard) -> View:
        view = view_of(self.inquiry, spec, tuple(t for t in spec.tiles if t not in old.tiles))
        if not view.panels:
            raise AskBack(self.inquiry.queries.wording.say("dashboard_nothing_left"))
        return view

    def _save(self, spec: Dashboard, own_id: int | None) -> int:
        queries = self.inquiry.queries
        refuse_personal(queries)
        try:
            actor = saving_entry(self.inquiry, self.is_of_last)
            saved = self.inquiry.stores.dashboards.save(spec, actor, own_id, copy_of=self.own_id)
        except NameTaken:
            raise AskBack(queries.wording.say("dashboard_name_taken", name=spec.name)) from None
        if saved is None:
            raise AskBack(queries.wording.say("dashboard_not_found"))
        self.inquiry.is_command = True
        return saved

    def _shown(self, view: View, own_id: int | None, opening: str = "") -> Answer:
        if own_id:
            self.inquiry.state = {"id": own_id}
        else:  # numbered as the draft is, which has only what was shown
            self.inquiry.state = {"draft": view.spec.model_dump(mode="json", exclude_defaults=True)}
            panels = dict(enumerate(view.panels.values(), 1))
            view = View(view.spec, view.setting, panels, view.left_out)
        return dashboard_answer(self.inquiry, view, opening)
