"""Runs a dashboard as the viewer."""

from dataclasses import dataclass, replace

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.panels import Panel, Setting, run_tile
from steward.agent.saved.dashboard.period import period_of
from steward.agent.saved.dashboard.spec import Dashboard, Tile
from steward.agent.saved.dashboard.visible import visible_filters
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.asking import AskBack, Choices, Declined
from steward.agent.wording.wording import Wording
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
    queries = inquiry.queries
    wording = queries.wording
    words = spec.period or wording.say("dashboard_default_period")
    filters = visible_filters(inquiry, spec.filters)
    setting = Setting(period_of(inquiry, words), spec.period, filters)
    notices, chosen, panels = wording.notices, wording.choices.made, {}
    try:
        for number, tile in enumerate(spec.tiles, 1):
            if queries.scope.question.progress:
                queries.scope.question.progress(
                    wording.say("dashboard_step", at=number, of=len(spec.tiles))
                )
            wording.notices, wording.choices = [], Choices(tile.chosen | chosen)
            try:
                panels[number] = run_tile(inquiry, tile, setting)
            except _NOT_FOR_THEM as error:
                if tile in new or (isinstance(error, AskBack) and error.key == "large_scan"):
                    raise
    finally:
        wording.notices, wording.choices = notices, Choices(chosen)
    _state_scopes(wording, list(panels.values()))
    shown = spec.changed(tiles=tuple(panel.tile for panel in panels.values()), filters=filters)
    return View(shown, setting, panels, len(spec.tiles) - len(panels))


def _state_scopes(wording: Wording, panels: list[Panel]) -> None:
    """Leaves a scope for the heading only if every tile has it. Otherwise each title takes its own.

    An analysis states its scope in its text.
    """
    scopes = {panel.scope for panel in panels if panel.kind != "analysis"}
    texts = [panel.text.casefold() for panel in panels if panel.kind == "analysis"]
    if len(scopes) == 1 and all(scope.casefold() in text for scope in scopes for text in texts):
        return
    for panel in (panel for panel in panels if panel.scope):
        panel.title, panel.scope = wording.say("pause").join([panel.title, panel.scope]), ""
