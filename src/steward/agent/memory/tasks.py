"""The tasks that teach Steward something."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field as Limits

from steward.agent.analyses.registry import CatalogTask
from steward.agent.tasks.intent import Field, Filter, Measure
from steward.agent.tasks.task import Task

Name = Annotated[str, Limits(max_length=80)]


class Correction(Task):
    """The person says that the last answer was wrong, or which rows a metric should count.

    Give task, the last task as it should have been; or filters, the rows that measures should
    count (by default those of the last task). A filter that is added is remembered for their later
    questions. So is word, if task swaps the measure or field that this word of their last question
    was taken for. A row must pass every filter, so filters cannot leave out only the rows that
    meet two conditions at once: say so instead. Set once if they only misspoke, or want it for
    this answer alone.
    """

    is_command: ClassVar[bool] = True

    kind: Literal["correction"] = "correction"
    task: CatalogTask | None = None
    filters: Annotated[tuple[Filter, ...], Limits(max_length=10)] = ()
    measures: Annotated[tuple[Measure, ...], Limits(max_length=10)] = ()
    word: Name = ""
    once: bool = False


class Definition(Task):
    """Remembers the person's own name for one measure, one field, or values of one field."""

    is_command: ClassVar[bool] = True

    kind: Literal["definition"] = "definition"
    name: Name
    measure: Measure | None = None
    field: Field | None = None
    values: Filter | None = None


class CorrectionScope(Task):
    """What was just remembered was meant only once, or is proposed for everyone."""

    is_command: ClassVar[bool] = True
    deletes: ClassVar[bool] = True

    kind: Literal["correction_scope"] = "correction_scope"
    scope: Literal["once", "everyone"]
