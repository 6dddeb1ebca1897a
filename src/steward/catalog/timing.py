"""How a metric behaves over time, when it is more than a sum of each period's own rows."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from steward.catalog.entries import Grain

Take = Literal["last", "first", "average"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class Length(_Part):
    """A length of time. A `period` is the question's grain, or else its whole period."""

    count: int
    unit: Literal["minute", "hour", "period"] | Grain

    @classmethod
    def read(cls, text: str) -> Self:
        """Reads a length as a catalog file has it, such as `28 days`."""
        count, unit = text.split()
        return cls.model_validate({"count": count, "unit": unit.removesuffix("s")})


class Level(_Part):
    """Something that stands at a value on each date, such as a balance. Dates do not add up."""

    take: Take = "last"
    per: tuple[str, ...] = ()  # SQL: each of these entities has its own last date
    carries: bool = False  # an entity's row holds until its next one, in whatever period
    active: tuple[str, str] | None = None  # SQL: a row counts from one date until the other
    time: str | None = None  # SQL: the snapshots' date, which need not be the metric's own
    is_assumed: bool = False  # no metric says so: names or the scout suggest it


class Window(_Part):
    """The rows up to a day: of a trailing length, since a unit began, or with neither, all."""

    length: Length | None = None
    to_date: Grain | None = None
    from_last_day: bool = False  # see `MetricEntry`
    # Which of a period's days gives its figure. Outside a series, `first_in_series` is the last.
    take: Take | Literal["first_in_series"] = "last"


class Offset(_Part):
    """The figure of an earlier time: so much earlier, or at the start of a unit."""

    length: Length | None = None
    to_start_of: Grain | None = None


class Conversion(_Part):
    """The metric's own rows are the opportunities, and these rows are what may follow them."""

    metric: str = ""  # the name of the metric that they make
    table: str
    sql: str
    time: str
    filter: str | None = None
    # SQL on the opportunity and on what follows, which must be equal. The first is the entity.
    matches: tuple[tuple[str, str], ...]
    within: Length | None = None


class Timing(_Part):
    level: Level | None = None
    window: Window | None = None
    average_per: Grain | None = None
    offsets: tuple[Offset, ...] = ()  # the innermost first
    first_per: tuple[str, ...] = ()  # SQL: only each entity's first row ever counts
    first_among: str | None = None  # SQL: of these rows, whatever filter is laid over it later
    conversion: Conversion | None = None

    @property
    def is_plain(self) -> bool:
        """Whether a period's figure is simply the aggregate of that period's rows."""
        return self == PLAIN

    @property
    def spans_periods(self) -> bool:
        """Whether the figures of two periods overlap or replace each other, and so never add up."""
        return bool(self.level or self.window or self.average_per)

    def taking(self, take: Take, grain: Grain | None) -> Self:
        """Returns the level on other dates. Rows that hold a month's close open the next month."""
        assert self.level
        has_closes = self.level.take == "last" and grain not in (None, "day")
        if take != "first" or self.level.active or not has_closes:
            return self.model_copy(update={"level": self.level.model_copy(update={"take": take})})
        opening = Offset(length=Length(count=1, unit="period"))
        offsets = self.offsets if opening in self.offsets else (opening, *self.offsets)
        return self.model_copy(update={"offsets": offsets})


PLAIN = Timing()
