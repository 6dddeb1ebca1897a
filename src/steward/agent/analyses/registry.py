"""Every analysis, in the order in which they are offered a message."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from steward.agent.analyses.handler import Handler
from steward.agent.analyses.query.analysis import QUERY
from steward.agent.analyses.sql import SQL
from steward.agent.tasks.task import Task, any_of

_ORDER = (
    "experiment",
    "anomaly",
    "forecast",
    "attribution",
    "drivers",
    "funnel",
    "cohort",
    "tiers",
)
_MODULES = [f"{__package__}.{name}.analysis" for name in _ORDER]

ANALYSES: tuple[Handler, ...] = (
    *(import_module(name).ANALYSIS for name in _MODULES if find_spec(name)),
    SQL,
    QUERY,
)

# The type of a field that holds any analysis's task, as a dashboard's tile does.
if TYPE_CHECKING:
    AnalysisTask = Task
else:
    AnalysisTask = any_of(*(kind for each in ANALYSES for kind in each.task_types))
