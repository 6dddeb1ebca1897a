"""Runs a dashboard as the viewer."""

from dataclasses import dataclass, replace

from steward.agent.analyses.dashboard.panels import Panel, Setting, run_tile
from steward.agent.analyses.dashboard.period import period_of
from steward.agent.analyses.dashboard.spec import Dashboard, Tile
from steward.agent.analyses.dashboard.visible import visible_filters
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.asking import AskBack, Choices, Declined
from steward.agent.definitions import UnknownName
from steward.agent.work import Work
from steward.policy.request import Refused

_NOT_FOR_THEM = (AskBack, Declined, Refused, UnknownName)


@dataclass(frozen=True)
class View:
    spec: Dashboard  # cut down to what the viewer was shown
    setting: Setting
    panels: dict[int, Panel]  # by the tile's number
    left_out: int

    def renamed(self, name: str) -> "View":
        return replace(self, spec=self.spec.changed(name=name))


def view_of(inquiry: Inquiry, spec: Dashboard, new: tuple[Tile, ...] = ()) -> View:
    """A tile that cannot be answered is left out, and why is not told: the reason could quote it.

    The viewer has just written the `new` tiles, so their problems are raised.
    """
    work = inquiry.work
    words = spec.period or work.say("dashboard_default_period")
    filters = visible_filters(inquiry, spec.filters)
    setting = Setting(period_of(inquiry, words), spec.period, filters)
    notices, chosen, panels = work.notices, work.choices.made, {}
    try:
        for number, tile in enumerate(spec.tiles, 1):
            if work.question.progress:
                work.question.progress(work.say("dashboard_step", at=number, of=len(spec.tiles)))
            work.notices, work.choices = [], Choices(tile.chosen | chosen)
            try:
                panels[number] = run_tile(inquiry, tile, setting)
            except _NOT_FOR_THEM as error:
                if tile in new or (isinstance(error, AskBack) and error.key == "large_scan"):
                    raise
    finally:
        work.notices, work.choices = notices, Choices(chosen)
    _state_scopes(work, list(panels.values()))
    shown = spec.changed(tiles=tuple(panel.tile for panel in panels.values()), filters=filters)
    return View(shown, setting, panels, len(spec.tiles) - len(panels))


def _state_scopes(work: Work, panels: list[Panel]) -> None:
    """Leaves a scope for the heading only if every tile has it. Otherwise each title takes its own.

    An analysis states its scope in its text.
    """
    scopes = {panel.scope for panel in panels if panel.kind != "analysis"}
    texts = [panel.text.casefold() for panel in panels if panel.kind == "analysis"]
    if len(scopes) == 1 and all(scope.casefold() in text for scope in scopes for text in texts):
        return
    for panel in (panel for panel in panels if panel.scope):
        panel.title, panel.scope = work.say("pause").join([panel.title, panel.scope]), ""
