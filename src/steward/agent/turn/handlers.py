"""Every kind of task, and the order in which the handlers are offered a message."""

from pydantic import TypeAdapter

from steward.agent.analyses.handler import Handler
from steward.agent.analyses.registry import ANALYSES
from steward.agent.analyses.runner import Runner
from steward.agent.investigation.handler import Investigations
from steward.agent.llm.session import ModelSession
from steward.agent.memory.feedback import Feedback
from steward.agent.memory.handler import MemoryHandler
from steward.agent.memory.recall import Recall
from steward.agent.parse.parser import Parser
from steward.agent.reference.explore.handler import Explore
from steward.agent.reference.glossary.handler import Glossary
from steward.agent.reference.passages.handler import Passages
from steward.agent.saved.dashboard.handler import Dashboards
from steward.agent.saved.dashboard.tasks import ListDashboards, ShowDashboard
from steward.agent.saved.recipe.handler import Recipes
from steward.agent.saved.recipe.tasks import RunRecipe, ShowRecipes
from steward.agent.saved.schedule.handler import Schedules
from steward.agent.saved.stores import Stores
from steward.agent.tasks.task import Last, Task, any_of
from steward.agent.tasks.thread import Context

TASKS: TypeAdapter[Task] = TypeAdapter(
    any_of(
        *(kind for analysis in ANALYSES for kind in analysis.task_types),
        *Investigations.task_types,
        *Dashboards.task_types,
        *Schedules.task_types,
        *Recipes.task_types,
        *MemoryHandler.task_types,
        *Explore.task_types,
        *Glossary.task_types,
        *Passages.task_types,
    )
)

# What an outside agent may run: the tasks that store, send and delete nothing.
READ_ONLY_TASKS: tuple[type[Task], ...] = (
    *(kind for analysis in ANALYSES for kind in analysis.task_types),
    *Investigations.task_types,
    *(ShowDashboard, ListDashboards, RunRecipe, ShowRecipes),
    *Explore.task_types,
    *Glossary.task_types,
    *Passages.task_types,
)


def handlers_for(
    *,
    parser: Parser,
    recall: Recall,
    feedback: Feedback,
    stores: Stores,
    model: ModelSession | None,
    analyses: Runner,
    last: Last,
    before: Context,
) -> tuple[Handler, ...]:
    """Returns the handlers of one turn. A task that can hold another comes before it."""
    return (
        MemoryHandler(feedback, analyses),
        Recipes(parser, stores.recipes, analyses, last, before),
        Explore(parser, recall, stores.recipes),
        Passages(),
        Glossary(parser, stores.recipes),
        Schedules(parser, stores.schedules, stores.dashboards, analyses, last, before),
        Dashboards(parser, stores.dashboards, stores.schedules, analyses, last, before),
        Investigations(model, parser, recall, analyses, before),
        *ANALYSES,
    )
