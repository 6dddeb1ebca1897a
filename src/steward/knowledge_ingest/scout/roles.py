"""What each column is for, and which ones date and name a row."""

from collections.abc import Collection

from steward.catalog.entries import Role
from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, ends_with, same_stem
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.vocabulary import known

_QUANTITIES = frozenset(
    "amount amt total sum count cnt qty quantity price cost fee revenue sales profit value "
    "balance salary spend tax discount rate ratio score weight duration units per avg average "
    "金额 数量 价格 单价".split()
)
_CATEGORIES = frozenset(
    "zip zipcode postal postcode year yr month quarter week weekday day hour date flag type kind "
    "status state category class tier level grade priority version group segment rank phone "
    "sequence sequential seq index position line lat latitude lon lng longitude "
    "年 年份 月 月份".split()
)
_PROSE = frozenset(
    "comment comments note notes message body text review remark remarks feedback bio details "
    "备注 评论".split()
)
_NAMES = ("name", "title", "label", "名称")
_SURNAMES = ("lastname", "surname", "familyname", "lname")
_NOT_EVENTS = frozenset(
    "birth birthday birthdate dob born updated modified edited deleted loaded synced last next "
    "expiry expires expiration due limit deadline estimated expected planned until to end "
    "valid".split()
)


def role_of(column: ColumnProfile, *, identifies: bool) -> Role | None:
    """`identifies`: the column is a table's whole key, or one side of a join."""
    if column.is_dated or (column.stored_as and not identifies):
        return "time"
    if column.is_id:
        return "key"
    if column.kind == "text":
        return "text" if not identifies and is_prose(column) else "dimension"
    if column.kind == "boolean":
        return "dimension"
    if column.kind == "other":
        return None
    if is_measure(column):
        return "key" if identifies else "measure"
    return "key" if identifies and column.words[-1] not in _CATEGORIES else "dimension"


def is_measure(column: ColumnProfile) -> bool:
    """A number that it makes sense to add up or average."""
    if column.kind not in ("integer", "decimal") or column.is_id:
        return False
    words = column.words
    if words[-1] in CODE_WORDS and not _QUANTITIES.intersection(words):
        return False
    if names_a_quantity(column):
        return True
    if words[-1] in _CATEGORIES or words[0] in ("is", "has", "year") or "zip" in words:
        return False
    low, high = column.counts.lowest, column.counts.highest
    if low is None or high is None:
        return True
    is_flag = (low, high) == (0, 1)
    is_year = low >= 1900 and high <= 2100
    is_serial = low >= 10**11 or (low >= 10**9 and high < 2 * 10**9)  # long ids, Unix times
    return not (is_flag or is_year or is_serial)


def names_a_quantity(column: ColumnProfile) -> bool:
    first, *rest = column.words
    if rest and first in ("num", "number", "no", "n"):
        return True
    if column.words[-1] in ("type", "class", "tier", "status", "category", "flag", "rank"):
        return False
    return bool(_QUANTITIES.intersection(column.words))


def is_prose(column: ColumnProfile) -> bool:
    if _PROSE.intersection(column.words) and column.words[-1] in (*_PROSE, "title"):
        return True
    return column.is_wordy and column.words[-1] not in _NAMES


def main_time(table: TableProfile, besides: Collection[str] = ()) -> str | None:
    """The date on which a row happened, if it has one."""
    dates = (column for column in event_dates(table) if column.name not in besides)
    chosen = max(dates, key=lambda column: time_merit(table, column), default=None)
    return chosen.name if chosen else None


def event_dates(table: TableProfile) -> list[ColumnProfile]:
    """Returns the dates that a row may have happened on, those of a date's type first."""
    dated = [c for c in table.columns.values() if c.is_dated or c.stored_as]
    dated = [
        column
        for column in sorted(dated, key=lambda column: not column.is_dated)
        if column.counts.filled or not table.rows
        if _ends_period(table, column)
        or not _NOT_EVENTS.intersection((*column.words, *table.plain[column.name]))
        if not _says(table, column.name, "pipelines") and not _marks_rows(table, column)
    ]
    own = [column for column in dated if not _says(table, column.name, "loads")]
    # A date that few rows have dates them worse than the time at which each was inserted.
    return own if any(2 * column.counts.filled >= table.rows for column in own) else dated


def _marks_rows(table: TableProfile, column: ColumnProfile) -> bool:
    """Whether it says when a row was undone, in a table that is no list of such undoings."""
    marks = known("deleted", "archived", "void")
    named = marks.intersection(table.plain[column.name])
    if not named or marks.intersection(table.plain_entity):
        return False
    if named == {"del"}:  # as often a delivery
        return 2 * column.counts.filled < table.rows
    return column.counts.filled < table.rows or not _has_one_date(table)


def _has_one_date(table: TableProfile) -> bool:
    return sum(bool(c.is_dated or c.stored_as) for c in table.columns.values()) == 1


def _ends_period(table: TableProfile, column: ColumnProfile) -> bool:
    """Whether it is such as `month_end_date`, in a table that has no other date."""
    named = [word for word in table.plain[column.name] if word not in known("date")]
    is_only = _has_one_date(table)
    return is_only and len(named) == 2 and named[0] in known("calendar") and named[1] == "end"


def time_merit(table: TableProfile, column: ColumnProfile) -> tuple[bool, bool, bool, bool]:
    """Returns how well a date would date the table's rows. The greater is the better."""
    subject = tuple(word for word in table.plain[column.name] if word not in known("date"))
    is_own = not subject or ends_with(table.plain_entity, subject)
    is_verb = len(subject) == 1 and any(same_stem(subject[0], w) for w in table.plain_entity)
    return (
        column.counts.filled >= 0.95 * table.rows,
        is_own or is_verb,
        bool(known("events").intersection(subject)),
        bool(known("creation").intersection(subject)),
    )


def stamps_writing(table: TableProfile, column: str) -> bool:
    """Whether a date says when the row was written, not when what it tells of happened."""
    is_bare = known("creation", "filler").issuperset(table.plain[column])
    return _says(table, column, "loads") or (is_bare and _says(table, column, "creation"))


def _says(table: TableProfile, column: str, sense: str) -> bool:
    """Whether a column's name has a word of that sense, which its table's name does not have."""
    return bool(known(sense).intersection(table.plain[column]).difference(table.plain_entity))


def label_of(table: TableProfile, dimensions: Collection[str]) -> str | None:
    """The column that names a row for people."""
    texts = [c for c in table.columns.values() if c.kind == "text" and c.name in dimensions]
    is_person = any("".join(named[-2:]) in _SURNAMES for named in table.plain.values())
    # A person's title is their job, and a name that most rows share names something else.
    for ending in _NAMES[:1] if is_person else _NAMES:
        for column in (c for c in texts if 2 * c.counts.distinct >= c.counts.filled):
            *named, last = table.plain[column.name]
            subject = tuple(word for word in named if word not in ("full", "display"))
            if last == ending and (not subject or ends_with(table.plain_entity, subject)):
                return column.name
    for column in texts:
        if ends_with(table.entity, column.words) and table.is_unique(column):
            return column.name
    first, *others = table.columns.values()
    is_lookup = len(others) == 1 and first.words[-1] in ID_WORDS | CODE_WORDS
    return others[0].name if is_lookup and others[0] in texts and table.is_unique(first) else None
