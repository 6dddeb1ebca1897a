"""The questions that the manual lets Steward decline or ask back. It must answer all others."""

from tests.support.evaluator.dates import is_finer
from tests.support.evaluator.figures import is_snapshot
from tests.support.evaluator.model import (
    Among,
    Average,
    Conversion,
    DatePart,
    Dimension,
    Flow,
    InSet,
    Level,
    MovingAverage,
    Offset,
    Test,
    TotalOver,
    Window,
    parts,
    tables_of,
)

SEE_SOME_ROWS_OF_EACH = ("some_states", "recent_rows")


def reason_to_decline(business, question, answer):
    """Returns the rule of the manual that fits both the question and the reply, if one does."""
    if answer.status == "failed":
        return None
    asked = _Asked(business, question)
    return next(
        (reason for reason, words, fits in RULES if words in answer.text and fits(asked)), None
    )


def needs_hidden_rows(business, question):
    return _follows_entities(_Asked(business, question))


class _Asked:
    def __init__(self, business, question):
        self.business, self.question = business, question
        self.fields = {*question.groups, *(getattr(f, "field", None) for f in question.filters)}
        self.own = [part for measure in question.measures for part in parts(measure)]
        self.sets = [f.metric for f in question.filters if isinstance(f, InSet)]
        self.sets += [part.members for part in self.own if isinstance(part, Among)]
        totals = (part.filter for part in self.own if isinstance(part, Flow))
        self.sets += [each.metric for each in totals if isinstance(each, TotalOver)]
        self.every = [*self.own, *(part for each in self.sets for part in parts(each))]

    def has(self, *kinds):
        return any(isinstance(part, kinds) for part in self.own)

    def tables(self):
        return [self.business.tables[name] for part in self.every for name in tables_of(part)]


def _follows_entities(asked):
    """Whether a figure needs all of an entity's rows, of which the asker sees only some."""
    needs_all = asked.sets or any(
        isinstance(part, Conversion)
        or getattr(part, "first_per", None)
        or getattr(part, "kind", None) in ("carried", "uncarried")
        for part in asked.every
    )
    return asked.question.asker in SEE_SOME_ROWS_OF_EACH and needs_all


def _splits_months(asked):
    return any(table.monthly for table in asked.tables())


def _is_too_fine(asked):
    grain = asked.question.grain
    return grain and any(isinstance(p, Average) and is_finer(grain, p.per) for p in asked.own)


def _averages_whole_units(asked):
    return any(isinstance(part, Average) and part.per != "day" for part in asked.own)


def _has_date_part(asked):
    return any(isinstance(field, DatePart) for field in asked.fields)


def _has_no_hours(asked):
    column = asked.question.dated_by
    is_date = any(table.types.get(column or table.time) == "date" for table in asked.tables())
    return is_date and DatePart("hour_of_day") in asked.fields


def _cannot_bridge(asked):
    is_sum = any(isinstance(p, Flow) and (p.function == "sum" or p.first_per) for p in asked.own)
    is_timed = asked.has(Window, Average, MovingAverage, Offset, Conversion)
    return Dimension("tag") in asked.fields and (is_sum or is_timed)


def _set_changes(asked):
    is_timed = asked.has(Window, Offset, Level, Average, MovingAverage, Conversion)
    is_timed |= any(getattr(part, "first_per", None) for part in asked.own)
    return asked.question.grain and asked.sets and is_timed


def _spans_tables(asked):
    tables = {table for part in asked.every for table in tables_of(part)}
    return asked.question.asker in SEE_SOME_ROWS_OF_EACH and len(tables) > 1


def _asks_for_left_out(asked):
    """Whether a filter is on a column that a metric's own filter tests."""
    tests = (getattr(part, "filter", None) for part in asked.own)
    return any(Dimension(t.field.name) in asked.fields for t in tests if isinstance(t, Test))


def _averages_an_offset(asked):
    is_average = any(getattr(part, "over_time", None) == "average" for part in asked.own)
    return is_average and any(isinstance(part, Offset) and part.to for part in asked.own)


def _has_set_of_snapshots(asked):
    return any(map(is_snapshot, asked.sets))


def _reads_earlier_days(asked):
    looks_back = asked.question.compare or asked.has(Window, Offset, Average, MovingAverage)
    return asked.question.asker == "recent_rows" and looks_back


RULES = (
    ("days that a row rule hides", "may not see", _reads_earlier_days),
    ("days that a row rule hides", "Your access", _reads_earlier_days),
    ("a set with no snapshot", "no snapshot", _has_set_of_snapshots),
    ("tables that are limited differently", "Your access", _spans_tables),
    ("rows that a metric leaves out", "By definition", _asks_for_left_out),
    ("an average that looks back to several starts", "must lie within one", _averages_an_offset),
    ("shares of weekdays' averages", "no share", lambda a: _has_date_part(a) and a.has(Average)),
    ("part of an entity's rows", "would", _follows_entities),
    ("monthly rows", "stored by the month", _splits_months),
    ("monthly rows", "stands for a whole month", _splits_months),
    ("an average by a finer grain", "can't be given for each", _is_too_fine),
    ("an average with no whole unit", "taken over whole", _averages_whole_units),
    (
        "weekdays of whole units",
        "cannot be put together",
        lambda a: _has_date_part(a) and _averages_whole_units(a),
    ),
    ("the hour of a date", "no time of day", _has_no_hours),
    ("many-to-many", "several", _cannot_bridge),
    ("a set that changes", "changes from period to period", _set_changes),
)
