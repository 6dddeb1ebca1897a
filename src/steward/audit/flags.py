"""Activity that a reviewer may want to look at. Fixed rules, so that each flag explains itself."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from pyroaring import BitMap64

from steward.audit.finder import Finder
from steward.audit.index import union
from steward.audit.terms import ACTED_AS, LARGE, LARGE_ROWS, TRIAL, read_term

BASELINE_DAYS = 30
REFUSALS_A_DAY = 10
EXPORTS_A_DAY = 10
QUERIES_A_DAY = 100
TIMES_THE_BUSIEST = 3


@dataclass(frozen=True)
class Flag:
    rule: str
    subject: str  # in lower case
    day: str
    what: str
    search: dict[str, str]  # with the subject and the day, the filters that find its records


def flags(finder: Finder, first: date, last: date, personal: Collection[str]) -> list[Flag]:
    """From the first day to the last, newest first. `personal` has each tagged table.column."""
    found = [*_Rules(finder, first, last).flags(personal)]
    return sorted(
        sorted(found, key=lambda f: (f.rule, f.subject)), key=lambda f: f.day, reverse=True
    )


class _Rules:
    def __init__(self, finder: Finder, first: date, last: date) -> None:
        self._index = finder.index
        start = first - timedelta(BASELINE_DAYS)
        self._earlier = self._index.days(str(start), str(first - timedelta(1)))
        self._days = self._index.days(str(first), str(last))
        self._period = union(self._days.values())
        self._baseline = union(self._earlier.values())
        self._all = self._period | self._baseline
        trials = self._index.ids(TRIAL, within=self._all)
        self._period -= trials
        self._baseline -= trials
        subjects = self._index.each("subject", within=self._period)
        self._people = {
            name: ids
            for name, ids in subjects.items()
            if not name.startswith("system:") and ids.intersect(self._period)
        }

    def flags(self, personal: Collection[str]) -> Iterator[Flag]:
        kinds = self._index.each("kind", ("query", "export", "erasure", "answer"), self._all)
        queries, exports, erasures, answers = (
            kinds.get(kind, BitMap64()) for kind in ("query", "export", "erasure", "answer")
        )
        denied = self._index.ids(("decision", "deny"), within=self._period)
        # A refused question leaves a record of its statement too, and would count twice.
        for who, day, count in self._daily(denied, REFUSALS_A_DAY):
            ids = self._people[who] & self._days[day] & denied
            times = max(ids.intersection_cardinality(answers), count - len(ids & answers))
            if times >= REFUSALS_A_DAY:
                yield Flag("refusals", who, day, f"Refused {times:,} times", {"decision": "deny"})
        busy = list(self._daily(queries, QUERIES_A_DAY))
        earlier = self._index.each("subject", {who for who, _, _ in busy}, self._baseline)
        for who, day, count in busy:
            own = earlier.get(who, BitMap64()) & queries & self._baseline
            busiest = max(map(own.intersection_cardinality, self._earlier.values()), default=0)
            if count > TIMES_THE_BUSIEST * busiest:
                what = f"Ran {count:,} queries, against at most {busiest:,} a day before"
                yield Flag("volume", who, day, what, {"kind": "query"})
        for who, day, count in self._daily(exports, EXPORTS_A_DAY):
            yield Flag("exports", who, day, f"Made {count:,} exports", {"kind": "export"})
        for who, day, _ in self._daily(exports & self._index.ids(LARGE, within=self._period)):
            what = f"Exported {LARGE_ROWS:,} rows or more at once"
            yield Flag("large_export", who, day, what, {"kind": "export"})
        for who, day, _ in self._daily(queries & self._index.ids(ACTED_AS, within=self._period)):
            yield Flag("acted_as", who, day, "An operator ran queries as them", {"kind": "query"})
        for who, day, _ in self._daily(erasures):
            yield Flag("erasure", who, day, "Erased text from the log", {"kind": "erasure"})
        yield from self._new_personal_reads(queries, personal)

    def _new_personal_reads(self, queries: BitMap64, personal: Collection[str]) -> Iterator[Flag]:
        names = {read_term(*name.rpartition(".")[::2])[1]: name for name in personal}
        begun: dict[tuple[str, str], list[str]] = defaultdict(list)
        clear = self._index.each("clear", names, self._all)
        of_any = union(clear.values()) & queries & self._period
        readers = {who: own & of_any for who, own in self._people.items() if own.intersect(of_any)}
        earlier = self._index.each("subject", readers, self._baseline)
        for value, ids in sorted(clear.items()):
            recent, before = ids & of_any, ids & queries & self._baseline
            for who, own in readers.items():
                if own.intersect(recent) and not before.intersect(earlier.get(who, BitMap64())):
                    first = (own & recent).min()
                    day = next(day for day, ids in self._days.items() if first in ids)
                    begun[who, day].append(names[value])
        for (who, day), columns in begun.items():
            what = f"Began to read unmasked: {', '.join(columns)}"
            search = {"column": columns[0]} if len(columns) == 1 else {}
            yield Flag("personal_data", who, day, what, search | {"kind": "query"})

    def _daily(self, ids: BitMap64, least: int = 1) -> Iterator[tuple[str, str, int]]:
        """Each person and day with at least so many of these records."""
        ids = ids & self._period
        for who, own in self._people.items() if len(ids) >= least else ():
            if own.intersection_cardinality(ids) >= least:
                counts = map((own & ids).intersection_cardinality, self._days.values())
                yield from (
                    (who, d, n) for d, n in zip(self._days, counts, strict=True) if n >= least
                )
