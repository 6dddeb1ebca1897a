"""Finds the rows that hold from one date to another: versions of a thing, and things that last."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from steward.catalog import levels
from steward.catalog.entries import Finding
from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, ends_with, singular, words
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.sight import (
    Sight,
    cell,
    count_if,
    has_date,
    holds_days,
    is_empty,
    lacks_date,
    stand_ins,
)
from steward.knowledge_ingest.scout.vocabulary import known

MAX_IDS_TRIED = 3
USUAL_VERSIONS = 5  # of a thing, on average
NEARLY_ALL = 0.98
_ID_ENDINGS = ID_WORDS | CODE_WORDS | {"nk", "bk"}
_KEY_STEPS = (1, 70, 71, 72, 73, 8870)  # from a yyyymmdd to the next, over a month's or year's end


class Period(NamedTuple):
    start: ColumnProfile
    end: ColumnProfile


class Versions(NamedTuple):
    finding: Finding
    valid: tuple[str, ...] = ()  # for a join to them


class _Sequence(NamedTuple):
    """How each version of a thing meets its next."""

    followed: int
    overlaps: int
    meets: int  # it ends as the next starts
    nearly_meets: int  # or on the day before


def versions_in(sight: Sight) -> Versions | None:
    """Returns the finding if a thing has several rows, of which at most one is current."""
    period, flag = _period(sight), _current_flag(sight)
    is_named = bool(flag) or (period and _says_versions(sight, period))
    ids = _repeated_ids(sight)
    if is_named and not any(_is_own_id(sight.table, column) for column in ids):
        ids = sorted([*ids, *_natural_keys(sight, ids)], key=lambda c: -c.counts.distinct)
    for thing in ids[:MAX_IDS_TRIED]:
        is_own = _is_own_id(sight.table, thing)
        if period or flag:
            is_likely = is_named or is_own or _is_history(sight.table) or _only_links(sight)
            found = _dated_versions(sight, thing, period, flag) if is_likely else None
        else:
            found = _stamped_copies(sight, thing)
        if found:
            return found
    return None


def spans(sight: Sight) -> Iterator[Finding]:
    """Yields a finding if rows last from one date to another, mostly for more than a day."""
    if not (period := _period(sight)):
        return
    start, end = (cell(c) if c.stored_as else exp.cast(cell(c), "date") for c in period)
    is_ended = exp.and_(has_date(period.start), has_date(period.end))
    tests = (is_ended, exp.and_(is_ended, end >= start), exp.and_(is_ended, end > start))
    ended, ordered, lasting, unended = sight.figures(
        [*map(count_if, tests), count_if(lacks_date(period.end))]
    )
    if ordered >= NEARLY_ALL * ended and 2 * lasting >= ended:
        names = period.start.name, period.end.name
        yield Finding(
            kind="span",
            columns=names,
            evidence=f"{names[1]} is not before {names[0]} in {sight.of_rows(ordered)}, and "
            f"{unended:,} have not ended.",
            supported=ordered == ended,
            share=1,
        )


def _dated_versions(
    sight: Sight, thing: ColumnProfile, period: Period | None, flag: ColumnProfile | None
) -> Versions | None:
    is_current = sight.is_set(flag) if flag else period and lacks_date(period.end)
    assert is_current
    of_current = exp.case().when(is_current, cell(thing))
    current, things = sight.figures(
        [exp.Count(this=of_current), exp.Count(this=exp.Distinct(expressions=[of_current.copy()]))]
    )
    if things < max(NEARLY_ALL * current, thing.counts.distinct / 2):
        return None
    is_own = _is_own_id(sight.table, thing)
    start = period.start if period else _start(sight)
    evidence = (
        f"{thing.counts.distinct:,} values of {thing.name} have {sight.table.rows:,} rows, of "
        f"which {current:,} are current"
    )
    is_sure = things == current
    valid: tuple[str, ...] = (start.name,) if start else ()
    if period:
        steps = _sequence(sight, thing, period)
        if steps.overlaps > (0.2 if is_own else 0.02) * steps.followed:
            return None
        if 2 * steps.nearly_meets < steps.followed and not (is_own or flag):
            return None  # one thing after another, such as a customer's contracts
        # An end that is the version's own last day would leave that day's rows with no version.
        ends_on_last_day = 2 * (steps.nearly_meets - steps.meets) > steps.followed
        valid += () if ends_on_last_day else (period.end.name,)
        is_sure = is_sure and not (steps.overlaps and not flag)
        evidence += f", and {steps.overlaps or 'none'} overlap"
    finding = Finding(
        kind="versions",
        columns=tuple(c.name for c in (thing, start, period and period.end, flag) if c),
        keep=sight.sql(is_current),
        evidence=f"{evidence}.",
        # Of another thing's history, such as its pay or its postings, all rows may be meant.
        supported=is_sure and is_own,
        share=sight.share(sight.table.rows - current),
    )
    return Versions(finding, valid)


def _stamped_copies(sight: Sight, thing: ColumnProfile) -> Versions | None:
    """Each load adds a thing's row again, and only the stamp tells the latest."""
    table = sight.table
    named = {word for plain in (table.plain_entity, *table.plain.values()) for word in plain}
    if subject_of(table, thing) != _thing(table) or named & known("lines") - set(_thing(table)):
        return None  # a document's id also repeats where it has a row for each line
    for stamp in _stamps(sight, thing)[:MAX_IDS_TRIED]:
        if sight.probe.combinations(table.table, [thing.name, stamp.name]) == table.rows:
            finding = Finding(
                kind="versions",
                columns=(thing.name, stamp.name),
                evidence=f"{thing.counts.distinct:,} values of {thing.name} have {table.rows:,} "
                f"rows, one for each {stamp.name}.",
                share=sight.share(table.rows - thing.counts.distinct),
            )
            return Versions(finding)
    return None


def _stamps(sight: Sight, thing: ColumnProfile) -> list[ColumnProfile]:
    """Returns the columns that may put a thing's copies in order."""

    def is_stamp(column: ColumnProfile) -> bool:
        named = set(sight.words(column))
        if column.kind == "integer" and not column.stored_as:
            return bool(named & known("revisions")) and named <= known("revisions") | {"number"}
        is_partition = sight.key == (thing.name, column.name) and named <= known("partitions")
        is_named = named & known("loads", "pipelines", "edits", "validity")
        return bool(column.is_dated or column.stored_as) and (is_partition or bool(is_named))

    return [column for column in sight.columns if is_stamp(column) and not column.pii]


def _sequence(sight: Sight, thing: ColumnProfile, period: Period) -> _Sequence:
    order = exp.Order(expressions=[exp.Ordered(this=cell(column)) for column in period])
    lead = exp.Lead(this=cell(period.start))
    following = exp.Window(this=lead, partition_by=[cell(thing)], order=order)
    start, end = cell("next_start"), cell(period.end)
    day_before = exp.DateAdd(
        this=exp.cast(start, "date"), expression=exp.convert(-1), unit=exp.var("DAY")
    )
    is_next_day = exp.and_(end <= start, end >= day_before)
    if period.end.stored_as:
        is_next_day = exp.paren(start - end).isin(0, *_KEY_STEPS)
    tests = (
        is_empty(start).not_(),
        exp.and_(is_empty(start).not_(), exp.or_(lacks_date(period.end), end > start)),
        end.eq(start),
        is_next_day,
    )
    cells = [*map(count_if, tests)]
    [row] = sight.probe.figures(
        sight.table.table, cells, over=[end, following.as_(start.this.copy())]
    )
    return _Sequence(*row)


def _period(sight: Sight) -> Period | None:
    """Returns the likeliest pair of a start and an end. Their names differ in nothing else."""

    def rest(column: ColumnProfile) -> set[str]:
        usual = known("starts", "ends", "date", "validity") | set(sight.table.plain_entity)
        return set(sight.words(column)) - usual

    dates = [c for c in sight.table.columns.values() if holds_days(c) and not c.pii]
    ends = [c for c in dates if known("ends").intersection(sight.words(c))]
    starts = [c for c in dates if c not in ends and known("starts").intersection(sight.words(c))]
    pairs = [
        Period(start, end)
        for start in starts
        for end in ends
        if rest(start) == rest(end) and not rest(end) & known("plans") and start.counts.filled
        if start.stored_as == end.stored_as
    ]

    def merit(period: Period) -> tuple[int, bool, bool]:
        is_plain_end = bool({"end", "ended", "to", "until"}.intersection(sight.words(period.end)))
        says = sum(bool(known("validity").intersection(sight.words(c))) for c in period)
        return says, not rest(period.end), is_plain_end

    return max(pairs, key=merit, default=None)


def _start(sight: Sight) -> ColumnProfile | None:
    named = (c for c in sight.dates if known("validity").intersection(sight.words(c)))
    return next((c for c in named if known("starts").intersection(sight.words(c))), None)


def _says_validity(sight: Sight, period: Period) -> bool:
    return any(known("validity").intersection(sight.words(column)) for column in period)


def _says_versions(sight: Sight, period: Period) -> bool:
    return _says_validity(sight, period) or stand_ins(period.end)[1]


def _current_flag(sight: Sight) -> ColumnProfile | None:
    for column in sight.columns:
        named = set(sight.words(column))
        said = named - known("filler", "validity")
        is_active_row = said == {"active"} and named & known("validity")
        if ((said and said <= known("current")) or is_active_row) and sight.is_set(column):
            return column
    return None


def _repeated_ids(sight: Sight) -> list[ColumnProfile]:
    """Returns the ids that every row has and some rows share, the table's own first."""
    ids = [
        column
        for column in sight.columns
        if is_id(sight.table, column) and not CODE_WORDS.issuperset(words(column.name))
        if column.repeats and column.counts.filled == sight.table.rows
        if _is_own_id(sight.table, column) or not levels.numbers_rows(column.name)
    ]
    ids.sort(key=lambda column: (not _is_own_id(sight.table, column), -column.counts.distinct))
    return [] if sight.table.partial else ids


def _natural_keys(sight: Sight, ids: list[ColumnProfile]) -> list[ColumnProfile]:
    """Returns the columns that may identify a thing with no word for an id, as `isbn` does."""
    return [
        column
        for column in sight.columns
        if column not in ids and not (column.pii or column.stored_as or sight.table.partial)
        if column.kind == "text" or column.is_code
        if column.repeats and column.counts.filled == sight.table.rows
        if column.counts.distinct * USUAL_VERSIONS >= sight.table.rows
    ]


def is_id(table: TableProfile, column: ColumnProfile) -> bool:
    is_named = table.plain[column.name][-1] in _ID_ENDINGS
    return is_named and not (column.is_dated or column.stored_as)


def subject_of(table: TableProfile, column: ColumnProfile) -> tuple[str, ...]:
    """Returns what an id is of: `customer` for `cust_no`, and for the `id` of `customer_hist`."""
    marks = _ID_ENDINGS | {"natural", "business", "source"}
    subject = tuple(word for word in table.plain[column.name] if word not in marks)
    return singular(subject) if subject else _thing(table)


def _is_own_id(table: TableProfile, column: ColumnProfile) -> bool:
    return ends_with(_thing(table), subject_of(table, column))


def _thing(table: TableProfile) -> tuple[str, ...]:
    named = tuple(word for word in table.plain_entity if word not in known("histories"))
    return singular(named or table.plain_entity)


def _only_links(sight: Sight) -> bool:
    """Whether its rows only say what went with what, and when."""
    return all(holds_days(c) or (is_id(sight.table, c) and c.repeats) for c in sight.columns)


def _is_history(table: TableProfile) -> bool:
    named = table.plain_entity
    return bool(known("histories").intersection(named)) or named[-1] in known("postings")
