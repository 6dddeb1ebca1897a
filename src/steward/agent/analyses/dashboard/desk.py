"""The dashboard in hand: shows it, and keeps a change only for its owner."""

from dataclasses import dataclass
from typing import Self

from steward.agent.analyses.dashboard.finding import list_answer
from steward.agent.analyses.dashboard.reply import dashboard_answer
from steward.agent.analyses.dashboard.spec import Dashboard
from steward.agent.analyses.dashboard.store import NameTaken, SavedDashboard
from steward.agent.analyses.dashboard.view import View, view_of
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.saved.replay import refuse_personal, saving_entry
from steward.agent.answer import Answer
from steward.agent.asking import AskBack, Declined
from steward.agent.definitions import UnknownName


@dataclass(frozen=True)
class Desk:
    inquiry: Inquiry
    spec: Dashboard
    own_id: int | None = None  # else it is a draft, which lives in the thread
    is_of_last: bool = False  # what is saved comes from the answer before, which was called "this"

    @classmethod
    def of(cls, inquiry: Inquiry, saved: SavedDashboard) -> Self:
        """Messages that are run again are someone else's, and must not change the asker's own."""
        work = inquiry.work
        is_own = saved.owner == work.access.subject and not work.question.rerun
        return cls(inquiry, saved.spec, saved.id if is_own else None)

    @classmethod
    def in_thread(cls, inquiry: Inquiry) -> Self | None:
        if "draft" in inquiry.state:
            return cls(inquiry, Dashboard.model_validate(inquiry.state["draft"]))
        saved = inquiry.stores.dashboards.get(inquiry.state["id"]) if inquiry.state else None
        return saved and cls.of(inquiry, saved)

    def show(self, spec: Dashboard | None = None) -> Answer:
        """With `spec`, a variant that is not kept."""
        work = self.inquiry.work
        try:
            view = view_of(self.inquiry, spec or self.spec)
        except UnknownName:
            view = None
        if view and view.panels:
            return self._shown(view, self.own_id)
        if self.own_id:
            raise Declined("dashboard_unusable", work.say("dashboard_unusable"))
        return list_answer(self.inquiry, work.say("dashboard_not_found"), "clarify")

    def change(self, spec: Dashboard) -> Answer:
        work = self.inquiry.work
        view = self._checked(spec, self.spec)
        if self.own_id is None:
            return self._shown(view, None, work.say("dashboard_draft"))
        return self._shown(view, self._save(spec, self.own_id), work.say("dashboard_changed"))

    def save_new(self, view: View) -> Answer:
        work = self.inquiry.work
        if work.question.rerun:
            return self._shown(view, None)
        limit = work.settings.chat.dashboards_per_person
        if len(self.inquiry.stores.dashboards.of(work.access.subject)) >= limit:
            raise Declined("too_many_dashboards", work.say("dashboard_too_many", limit=limit))
        work.note("dashboard_how_to_change", name=view.spec.name)
        return self._shown(view, self._save(view.spec, None), work.say("dashboard_saved"))

    def copy(self, spec: Dashboard) -> Answer:
        return self.save_new(self._checked(spec, spec))

    def delete(self) -> Answer:
        inquiry, work = self.inquiry, self.inquiry.work
        if self.own_id is None:
            raise Declined("not_owner", work.say("dashboard_not_yours"))
        inquiry.stores.dashboards.delete(self.own_id, work.entry())
        inquiry.state, inquiry.is_command = {}, True
        return work.answer(work.say("dashboard_deleted"))

    def _checked(self, spec: Dashboard, old: Dashboard) -> View:
        view = view_of(self.inquiry, spec, tuple(t for t in spec.tiles if t not in old.tiles))
        if not view.panels:
            raise AskBack(self.inquiry.work.say("dashboard_nothing_left"))
        return view

    def _save(self, spec: Dashboard, own_id: int | None) -> int:
        work = self.inquiry.work
        refuse_personal(work)
        try:
            actor = saving_entry(self.inquiry, self.is_of_last)
            saved = self.inquiry.stores.dashboards.save(spec, actor, own_id, copy_of=self.own_id)
        except NameTaken:
            raise AskBack(work.say("dashboard_name_taken", name=spec.name)) from None
        if saved is None:
            raise AskBack(work.say("dashboard_not_found"))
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
