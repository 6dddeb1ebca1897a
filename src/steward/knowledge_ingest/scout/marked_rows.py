"""Finds the rows that are deleted, are tests or were undone. One query counts them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from steward.catalog.entries import Finding, FindingKind
from steward.catalog.findings import listed
from steward.knowledge_ingest.scout.names import Words, words
from steward.knowledge_ingest.scout.profile import ColumnProfile, TableProfile
from steward.knowledge_ingest.scout.sight import (
    Sight,
    among,
    amounts_of,
    cell,
    count_if,
    has_date,
    is_empty,
    lacks_date,
)
from steward.knowledge_ingest.scout.vocabulary import known

MAX_MARKS = 12  # of one table
USUAL_SHARE = 0.5  # a mark on more of the rows may mean something else
RARE_SHARE = 0.2
_LEGEND = re.compile(r"['\"]?\b(\w{1,4})['\"]?\s*(?:[=:(]|->| - )\s*([^\W\d][^,;/|()=:.]*)")
_DELETION = re.compile(r"\b(deleted|soft.delet\w+|logical(ly)? delet\w+)\b", re.IGNORECASE)
_TESTING = re.compile(
    r"\b(test|demo|dummy|qa) (account|record|row|data|user|customer)", re.IGNORECASE
)
_OPPOSITE = re.compile(r"\b(not|non|no|false|n|0|unless|excluding)\b", re.IGNORECASE)
_TEST_NAMES = ("test", "demo", "dummy", "qa")


@dataclass(frozen=True)
class Sense:
    """What a mark says of a row."""

    kind: FindingKind
    is_sure: bool = False
    part: str = ""
    most: float = 1  # on a larger share of the rows, the word means something else


@dataclass(frozen=True)
class _Mark:
    sense: Sense
    column: ColumnProfile
    test: exp.Expr
    said: str  # the test in words
    values: tuple[str, ...] = ()
    keep: exp.Expr | None = None  # where there is a plainer way to say it than by the test


def marked_rows(sight: Sight) -> Iterator[Finding]:
    """Yields a finding for each mark that some rows have, unless an earlier one covers them."""
    marks = [*_flags(sight), *_statuses(sight), *_dates(sight), *_names(sight)][:MAX_MARKS]
    if not marks:
        return
    cells = []
    for place, mark in enumerate(marks):
        earlier = [_keep(m) for m in marks[:place] if m.sense.kind == mark.sense.kind]
        cells += [count_if(mark.test), count_if(exp.and_(mark.test, *earlier))]
    counts = sight.figures(cells)
    for mark, rows, new in zip(marks, counts[::2], counts[1::2], strict=True):
        if new and rows < mark.sense.most * sight.table.rows:
            yield Finding(
                kind=mark.sense.kind,
                columns=(mark.column.name,),
                values=mark.values,
                keep=sight.sql(_keep(mark)),
                evidence=f"{mark.column.name} {mark.said} in {sight.of_rows(rows)}.",
                supported=mark.sense.is_sure and sight.share(rows) <= USUAL_SHARE,
                share=sight.share(rows),
                part=mark.sense.part,
            )


def sense_of_status(table: TableProfile, status: str) -> Sense | None:
    """Returns what a status such as "Cancelled by customer" does to a row of this table."""
    said = _meant(status)
    if said in known("deleted", "archived"):
        return Sense("deleted_rows", is_sure=said in known("deleted") and said != "removed")
    if said in known("test") and said != "testing":  # that is a stage of work
        return Sense("test_rows", is_sure=_is_party(table) or _is_payment(table))
    if said in known("void") or (said in known("failed") and _is_payment(table)):
        # A customer who has cancelled was a customer all the same.
        return None if _is_party(table) and said.startswith("c") else Sense("void_rows")
    if said in known("failed", "taken_back") and (
        said == "noshow" or _is_payment(table) or amounts_of(table)
    ):
        return Sense("void_rows", part="taken_back")
    return None


def may_mark(status: str) -> bool:
    return _meant(status) in known("deleted", "archived", "test", "void", "failed", "taken_back")


def _meant(status: str) -> str:
    said = [word for word in words(status) if word not in known("status_filler")]
    return said[0] if said and said[0] in known("void", "failed") else "".join(said)


def _keep(mark: _Mark) -> exp.Expr:
    test = mark.test
    is_flag = isinstance(test, exp.EQ) and isinstance(test.expression, exp.Boolean)
    off = test.this.not_() if is_flag else test.not_()
    if isinstance(test, exp.NEQ):
        off = test.this.eq(test.expression)
    return mark.keep or exp.or_(is_empty(cell(mark.column)), off)


def _flags(sight: Sight) -> Iterator[_Mark]:
    for column in sight.columns:
        said = _subject(sight, column)
        on, off = _sense_of_mark(sight.table, said), _sense_when_off(sight, column, said)
        on = on or (None if off else _sense_by_hint(sight, column))
        if not (on or off) or not (test := sight.is_set(column)):
            continue
        if on:
            yield _Mark(on, column, test, "is set")
        elif off:
            keep = exp.or_(is_empty(cell(column)), test)
            yield _Mark(off, column, test.not_(), "is off", keep=keep)


def _sense_when_off(sight: Sight, column: ColumnProfile, said: str) -> Sense | None:
    if said in known("live") and "mode" in column.name.lower():
        return Sense("test_rows", is_sure=True)
    if said in ("active", "enabled", "valid") and _DELETION.search(sight.comment(column)):
        return Sense("deleted_rows", is_sure=True)
    if said in known("successes") and _is_payment(sight.table):
        return Sense("void_rows")
    return Sense("void_rows") if said == "valid" and amounts_of(sight.table) else None


def _sense_by_hint(sight: Sight, column: ColumnProfile) -> Sense | None:
    """Returns what a comment says that the column marks, or a name such as `is_test_meter`."""
    comment, named = sight.comment(column), sight.words(column)
    if not _OPPOSITE.search(comment):
        if _DELETION.search(comment):
            return Sense("deleted_rows", most=USUAL_SHARE)
        if _TESTING.search(comment):
            return Sense("test_rows", most=USUAL_SHARE)
    is_of_thing = len(named) == 3 and named[0] == "is" and named[1] in known("test")
    if is_of_thing and named[2] not in known("trials") and not named[2].endswith("ed"):
        return Sense("test_rows", most=RARE_SHARE)
    return None


def _dates(sight: Sight) -> Iterator[_Mark]:
    for column in sight.dates:
        said = _subject(sight, column)
        if said == "del":  # as often a delivery
            is_rare = 4 * column.counts.filled < sight.table.rows
            sense = Sense("deleted_rows") if is_rare else None
        else:
            sense = _sense_of_mark(sight.table, said) or _sense_by_hint(sight, column)
        is_event = sense and sense.kind != "test_rows" and not sense.part and said != "draft"
        if sense and is_event:
            yield _Mark(sense, column, has_date(column), "has a date", keep=lacks_date(column))


def _subject(sight: Sight, column: ColumnProfile) -> str:
    """Returns what is left of a name without the words that any mark may have."""
    named = [word for word in sight.words(column) if word not in known("filler")]
    if named[1:]:
        named = [word for word in named if word not in sight.table.plain_entity]
    if known("test", "internal").intersection(named) and named[1:]:
        named = [
            word for word in named if word not in known("parties", "payments") and word != "or"
        ]
        return named[0] if known("test", "internal").issuperset(named) and named else ""
    return "".join(named)


def _sense_of_mark(table: TableProfile, said: str) -> Sense | None:
    if said in known("deleted"):
        return Sense("deleted_rows", is_sure=said != "removed")
    if said in known("test"):
        return Sense("test_rows", is_sure=True)
    if said in known("internal"):
        is_telling = _is_party(table) or (said == "internal" and _is_payment(table))
        is_rare = said in ("training", "simulated")
        return (
            Sense("test_rows", most=1 if is_telling else RARE_SHARE)
            if is_telling or is_rare
            else None
        )
    return sense_of_status(table, said) if said else None


def _statuses(sight: Sight) -> Iterator[_Mark]:
    for column in sight.columns:
        senses = _senses_of_values(sight, column)
        by_finding: dict[tuple[FindingKind, str], dict[str, Sense]] = defaultdict(dict)
        for value, sense in senses.items():
            by_finding[sense.kind, sense.part][value] = sense
        for (kind, part), found in by_finding.items():
            sense = Sense(kind, all(each.is_sure for each in found.values()), part)
            sense = replace(sense, most=max(each.most for each in found.values()))
            values = tuple(found)
            if any(map(may_name_someone, values)):
                starts = sorted({re.split(r"\W", value.strip().lower())[0] for value in values})
                yield _starting(sense, column, starts)
            else:
                said = f"is {listed([repr(value) for value in values], 'or')}"
                yield _Mark(sense, column, among(column, values), said, values)


def may_name_someone(status: str) -> bool:
    """Whether it is such as "Voided by Ann", which no finding may quote."""
    said = words(status)
    who = set(said[said.index("by") :]) if "by" in said else set()
    return "@" in status or not who <= known("status_filler", "parties")


def _starting(sense: Sense, column: ColumnProfile, starts: Sequence[str]) -> _Mark:
    tests = (exp.Lower(this=cell(column)).like(exp.convert(f"{start}%")) for start in starts)
    said = listed(list(dict.fromkeys(repr(start.strip(" -")) for start in starts)), "or")
    return _Mark(sense, column, exp.or_(*tests), f"starts with {said}")


def _senses_of_values(sight: Sight, column: ColumnProfile) -> dict[str, Sense]:
    table, values = sight.table, _values(sight, column)
    named = [word for word in sight.words(column) if word not in ("code", "name", "description")]
    if not (values and named) or is_lookup(table) or "reason" in named:
        return {}
    found: dict[str, Sense | None] = {}
    is_own = _is_own(table, tuple(named[:-1]))
    is_explained = any(code != said for code, said in values.items())
    is_only = [other.name for other in sight.categories("statuses")] == [column.name]
    if is_explained and named[-1] not in known("kinds"):
        found = {value: sense_of_status(table, said) for value, said in values.items()}
    elif named[-1] in known("statuses") and (is_own or is_only or _is_payment(table)):
        found = {value: sense_of_status(table, said) for value, said in values.items()}
        if named[-1] != "state" and all(len(said) == 1 for said in values.values()):
            found = {v: Sense("void_rows") for v in values if v.upper() in ("V", "X")}
        if {"A", "D"} <= set(values) <= {"A", "I", "D"} and _is_party(table):
            found["D"] = Sense("deleted_rows")  # beside active and inactive
    elif named[-1] in known("environments") and is_own:
        tests = known("test", "not_live")
        found = {v: Sense("test_rows", is_sure=True) for v in values if v.lower() in tests}
    elif named[-1] in known("kinds") and is_own:
        found = _test_kinds(table, values)
    is_of_row = known("operations").intersection(named) and is_own
    if is_of_row and (named[-1] in known("statuses") or named[-1] in ("op", "operation")):
        sense = Sense("deleted_rows", is_sure=named[-1] in known("statuses"))
        found |= {value: sense for value in values if value.upper() in ("D", "DELETE")}
    return {value: sense for value, sense in found.items() if sense}


def _values(sight: Sight, column: ColumnProfile) -> dict[str, str]:
    """Returns each value with its meaning, which for a code is in a comment like "C = closed"."""
    legend = {code: said.strip() for code, said in _LEGEND.findall(sight.comment(column))}
    if column.kind == "integer" and not column.pii:
        return {code: said for code, said in legend.items() if code.isdecimal()}
    return {value: legend.get(value, value) for value in sight.values(column)}


def _test_kinds(table: TableProfile, values: Mapping[str, str]) -> dict[str, Sense | None]:
    if any(known("lessons").intersection(words(said)) for said in values.values()):
        return {}
    found: dict[str, Sense | None] = {}
    for value, said in values.items():
        kind = {word for word in words(said) if word not in known("parties")}
        kind -= set(table.plain_entity)
        if not (kind and kind <= {"internal", *known("test")}):
            continue
        if _is_party(table):
            found[value] = Sense("test_rows", is_sure=kind <= known("test"))
        elif _is_payment(table) or kind != {"internal"}:
            found[value] = Sense("test_rows", most=RARE_SHARE)
    return found


def _names(sight: Sight) -> Iterator[_Mark]:
    """Yields a mark for parties with names such as "Test Account 2". It quotes none of them."""
    for column in sight.columns if _is_party(sight.table) else ():
        *subject, last = sight.words(column)
        if last != "name" or not _is_own(sight.table, tuple(w for w in subject if w != "full")):
            continue
        names = [name.lower() for name in sight.look.values.get(column.name, ())]
        starts = [f"{word}{gap}" for word in _TEST_NAMES for gap in " -"]
        found = [start for start in starts if any(name.startswith(start) for name in names)]
        if found:
            yield _starting(Sense("test_rows"), column, found)


def is_lookup(table: TableProfile) -> bool:
    """Whether its rows are the statuses themselves."""
    named = [word for word in table.plain_entity if word not in ("code", "type")]
    return bool(named) and named[-1] in known("statuses")


def _is_own(table: TableProfile, subject: Words) -> bool:
    """Whether the words before `status` or `type` speak of the row, not of something else."""
    usual = known("filler", "operations", "parties", "payments") | {"current", "final", "line"}
    entity = "".join(table.plain_entity)
    return all(word in usual or word in entity for word in subject)


def _is_party(table: TableProfile) -> bool:
    return table.plain_entity[-1] in known("parties")


def _is_payment(table: TableProfile) -> bool:
    return bool(known("payments").intersection(table.plain_entity))


def real_rows(sight: Sight) -> str:
    """Returns the condition that leaves out a dimension's row for "unknown", if it has one."""
    key = sight.table.columns[sight.key[0]] if len(sight.key) == 1 else None
    if not key or key.kind != "integer" or key.counts.lowest not in range(-9, 1):
        return ""

    def says_none(texts: Iterable[object]) -> bool:
        said = (words(text) for text in texts if isinstance(text, str) and text)
        return any("".join(each) in known("placeholders") or each[0] == "unknown" for each in said)

    first = sight.look.first
    rows = dict(zip(first[key.name], zip(*first.values(), strict=True), strict=True))
    if key.counts.lowest:
        few = (value for column in sight.columns for value in sight.values(column))
        if not says_none(rows.get(key.counts.lowest) or few):
            return ""
    # A counter may start at 0, and a real row may have an "unknown" or two.
    texts = [value for value in rows.get(0, ()) if isinstance(value, str)]
    if texts and 2 * sum(says_none([text]) for text in texts) > len(texts):
        return sight.sql(cell(key) > 0)
    return sight.sql(cell(key) >= 0) if key.counts.lowest else ""
