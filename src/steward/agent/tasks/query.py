"""The two tasks that fetch rows: a query in the catalog's terms, and a SQL statement."""

from typing import Literal, Self

from pydantic.json_schema import SkipJsonSchema

from steward.agent.tasks.intent import Figures, Intent
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.periods import Span
from steward.agent.tasks.task import Chart, Task


class Query(Task, Figures):
    """Measures by groups and by grain. With no measures, the values of groups, or the rows_of a
    table with groups as its columns.

    No period is all time. dated_by picks another date column, and zone another time zone.
    thresholds keep the groups whose measure passes a test. share adds each group's share of the
    total, or with no groups the first filter's share of what the other filters keep. compare adds
    the "previous" period, the same days a span earlier, or another period; a month with no year is
    then the one before the period. absent_in keeps groups with no rows in that period. running
    accumulates over the grain. across gives one figure over the groups: their count, or the
    measure's average. fiscal makes a quarter or year grain follow the fiscal year. Set chart only
    if the person names a kind; "none" is the table alone.
    """

    kind: Literal["query"] = "query"
    period: PeriodSpec | None = None
    compare: Literal["previous"] | Span | PeriodSpec | None = None
    absent_in: PeriodSpec | None = None
    chart: Chart | None = None

    @classmethod
    def of(cls, intent: Intent) -> Self:
        """Returns the query for an intent, with its dates fixed."""
        return cls(**{name: value for name, value in intent if name != "kept"})

    def main_query(self) -> Self:
        return self


class Sql(Task):
    """One read-only statement. Unless as_written, the catalog's mandatory filters are added, and it
    is declined where the asker's masks or hidden rows would make its figures wrong.
    """

    kind: Literal["sql"] = "sql"
    sql: str
    as_written: bool = False
    # An outside model wrote it. What the checks find is then told, so that it can repair it.
    by_agent: SkipJsonSchema[bool] = False
