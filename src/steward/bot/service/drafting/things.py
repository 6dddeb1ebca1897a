"""Each table as a thing of the business, as far as the person who drafts may see it."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any

from sqlglot import exp

from steward.agent.compile.blocks import conjuncts
from steward.agent.compile.row_dates import is_line
from steward.agent.queries.guesses.rules import Rule, is_readable, rules_for
from steward.agent.queries.queries import Queries
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.vocabulary import (
    ends_in,
    has,
    is_one_of,
    other_names,
    plural,
    vocabulary,
    without,
)
from steward.catalog.entries import Finding, FindingKind
from steward.catalog.levels import is_snapshot
from steward.catalog.model import Column, Join, Table
from steward.catalog.words import identifier_key, name_words
from steward.catalog.written import Written
from steward.core.errors import ConfigError, did_you_mean
from steward.policy.request import QueryFailed, Refused

MAX_DRAFTED_TABLES = 30
# While one of these is open, a metric would turn a guess into a definition.
_DECISIVE = {"deleted_rows", "test_rows", "void_rows", "versions", "snapshot", "scale"}
# Dates from here on stand for "not yet".
_FAR_OFF = date(2099, 1, 1)
# Dates up to here stand for "never".
_LONG_AGO = date(1900, 1, 1)
_NEARLY_ALL = 0.9


class Ground:
    """What a draft rests on: the tables that matter most, and a way to ask about their rows."""

    def __init__(self, queries: Queries, scouted: Iterable[Written], only: Sequence[str]) -> None:
        self.queries, self.view, self.catalog = queries, queries.view, queries.access.catalog
        self._scouted, self._only = scouted, only
        for name in (name for name in only if not self.view.table(name)):
            raise ConfigError(f"There is no table {name}.{did_you_mean(name, self._names)}")

    @property
    def _names(self) -> list[str]:
        return self.view.table_names(len(self.catalog.table_names()))

    @cached_property
    def things(self) -> dict[str, "Thing"]:
        """The most used first, and then those with the most joins."""
        names = self._only or self._names
        tables = [table for name in names if (table := self.view.whole_table(name))]
        tables.sort(key=lambda table: (-table.usage, -len(table.joins), table.name))
        # A table that a pipeline turns into another would define each figure twice.
        sources = set() if self._only else {name for table in tables for name in table.lineage}
        tables.sort(key=lambda table: table.name in sources)
        return {table.name: Thing(self, table) for table in tables[:MAX_DRAFTED_TABLES]}

    @cached_property
    def scouted_names(self) -> dict[str, str]:
        """By table: its name as ingest spelt it out."""
        entries = (e for e in self._scouted if e.section == "tables" and e.name in self.things)
        return {e.name: n[0] for e in entries if (n := json.loads(e.body).get("synonyms"))}

    @cached_property
    def last_day(self) -> date:
        """The last day up to today on which any of its tables has a row."""
        dated = (
            (thing, thing.whole.column(thing.whole.time or "")) for thing in self.things.values()
        )
        days = (
            thing.known_last_day(column.name)
            for thing, column in dated
            if column and not column.ahead and thing.sees(column.name)
            if not any(finding.kind == "calendar" for finding in thing.whole.findings)
        )
        return max(filter(None, days), default=self.queries.scope.today())

    def rows(self, query: exp.Expr) -> tuple[tuple[Any, ...], ...]:
        """Runs it as the person who drafts. Returns nothing if they may not, or it fails."""
        try:
            return self.queries.run(query.sql(self.view.dialect), "sql").rows
        except (Refused, QueryFailed):
            return ()


@dataclass(eq=False)
class Thing:
    ground: Ground
    whole: Table  # with what is hidden, so never to be shown
    _ends: dict[str, tuple[Any, ...]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.whole.name

    @cached_property
    def columns(self) -> list[Column]:
        """Those that the person sees in clear."""
        return [column for column in self.whole.columns if self.sees(column.name)]

    def sees(self, *columns: str) -> bool:
        view = self.ground.view
        return all(
            view.column(self.name, name) and view.visibility.sees_clear(self.name, name)
            for name in columns
        )

    @cached_property
    def noun(self) -> str:
        name = self.ground.scouted_names.get(self.name, self.whole.path[-1])
        if self.whole.settled.get("called") and self.whole.synonyms:
            name = self.whole.synonyms[0]
        return _singular(name)

    @cached_property
    def nouns(self) -> list[str]:
        """Its noun, and the others that no other table goes by."""
        last = self.noun.rpartition(" ")[2]
        others = [thing.noun for thing in self.ground.things.values() if thing is not self]
        stands_for = (n for n, names in vocabulary().stand_ins.items() if is_one_of(last, names))
        names = [last, *other_names(self.noun, "tables"), *other_names(last, "tables")]
        names = [name for name in names if without(name, "snapshots", "particles")]
        names += stands_for if last == self.noun else ()
        free = (name for name in names if not any(ends_in(other, [name]) for other in others))
        given = self.whole.synonyms[1:3] if self.whole.settled.get("called") else ()
        return list(dict.fromkeys([self.noun, *map(_singular, given), *free]))

    @property
    def plural(self) -> str:
        return plural(self.noun)

    def is_one_of(self, kinds: str) -> bool:
        return ends_in(self.noun, kinds)

    def words(self, column: Column | str) -> str:
        """Returns a column's name in plain words."""
        found = self.whole.column(column) if isinstance(column, str) else column
        assert found
        return " ".join(name_words(found.plain_name or found.name))

    def subject(self, column: Column | str, *noise: str) -> str:
        """Returns a column's plain words less the table's own, and less those of these lists."""
        return without(self.words(column), self.noun.split(), *noise)

    @cached_property
    def findings(self) -> list[Finding]:
        """Those that the person may know. Their values and evidence come from all rows."""
        view = self.ground.view

        def is_known(table: str, column: str) -> bool:
            sees = view.visibility
            is_clear = view.column(table, column) and sees.sees_clear(table, column)
            return bool(is_clear and sees.sees_all_rows(table))

        return [
            finding
            for finding in self.whole.findings
            if all(is_known(self.name, name) for name in finding.columns)
            if all(is_known(*read.rpartition(".")[::2]) for read in finding.reads)
        ]

    def confirmed(self, kind: FindingKind) -> list[Finding]:
        return [f for f in self.findings if f.kind == kind and self.whole.settled.get(f.name)]

    @cached_property
    def parents(self) -> list[tuple[Join, "Thing"]]:
        things = self.ground.things
        joins = self.ground.view.all_joins(self.name)
        return [(j, things[j.one]) for j in joins if j.one in things and not j.backwards]

    @cached_property
    def header(self) -> tuple[Join, "Thing"] | None:
        """The thing of which each row is a line."""
        is_dated = any(each.role == "time" or each.stored_as for each in self.whole.columns)
        if is_dated and not has(self.noun, "lines"):
            return None
        # A parent with a name is a party, such as a customer, and no document.
        documents = [(j, p) for j, p in self.parents if p.whole.time and not p.whole.label]
        headers = [
            (join, parent)
            for join, parent in documents
            if is_line(self.whole, parent.whole, join.many_columns) or has(self.noun, [parent.noun])
        ] or ([] if is_dated or self.whole.label else documents)
        return headers[0] if len(headers) == 1 else None

    @property
    def document(self) -> "Thing":
        return self.header[1] if self.header else self

    @cached_property
    def time(self) -> exp.Column | None:
        dated = self if self.whole.time or self.span else self.document
        name = dated.whole.time or (self.span and self.span[0]) or dated._due_date()
        if not (name and dated.sees(name)):
            return None
        return sql.column(name, "" if dated is self else dated.name)

    def _due_date(self) -> str | None:
        """A charge that has no other date goes by the day on which it falls due."""
        dates = [c.name for c in self.with_role("time") if has(self.words(c), "falls_due")]
        return dates[0] if len(dates) == 1 else None

    @cached_property
    def span(self) -> tuple[str, str] | None:
        """The dates between which a row is active."""
        spans = [(each.columns[0], each.columns[1]) for each in self.confirmed("span")]
        if self.is_one_of("subscriptions") and not any(f.kind == "span" for f in self.findings):
            dates = [each.name for each in self.columns if each.role == "time" or each.stored_as]
            starts, ends = (
                [name for name in dates if is_one_of(self.subject(name, "date"), [word])]
                for word in ("start", "end")
            )
            spans = list(zip(starts, ends, strict=False))
        return spans[0] if len(spans) == 1 else None

    @cached_property
    def is_snapshot(self) -> bool:
        return is_snapshot(self.whole) or any(c.over_time == "last" for c in self.whole.columns)

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_for(self.ground.queries.scope, self.name)

    @cached_property
    def has_figures(self) -> bool:
        """Whether its rows can be measured: it is known which count, and the person can tell."""
        table, scope = self.whole, self.ground.queries.scope
        if any(finding.kind in _DECISIVE for finding in table.open_findings):
            return False
        standing = [f for f in table.findings if table.settled.get(f.name) is not False]
        if any(
            f.kind in ("calendar", "rates") or (f.kind == "versions" and not f.keep)
            for f in standing
        ):
            return False
        return not self.unruled and all(
            rule.standing == "settled" and is_readable(scope, rule) and self._test(rule)
            for rule in self.rules
            if rule.standing == "settled" or not rule.is_apart
        )

    @cached_property
    def unruled(self) -> list[Rule]:
        """The settled rules of its parents, of which nobody has said if they hold for its rows."""
        return [
            rule
            for rule in self.rules
            if rule.is_apart and rule.standing != "settled" and rule.finding
            if rule.table.settled.get(rule.finding.name)
        ]

    @property
    def settled_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.standing == "settled"]

    def kept(
        self,
        *,
        with_undone: bool = False,
        but: Sequence[exp.Expr] = (),
        beyond: Collection[str] = (),
    ) -> list[exp.Expr]:
        """Returns the conditions on the rows that count, as a question by columns has them.

        It leaves out those that an expression in `but` has its own say on, and those whose
        subject is in `beyond`.
        """
        tests = (
            self._test(rule)
            for rule in self.settled_rules
            if rule.subject not in beyond
            if not (with_undone and rule.kind == "void_rows" and not rule.is_apart)
            if not any(self._overrules(own, rule) for own in but)
        )
        return list(filter(None, tests))

    def versions_over(self, dates: Iterable[exp.Expr]) -> list[Rule]:
        """Returns the rules for current versions that a figure over these dates must not have."""
        names = {node.name.lower() for each in dates for node in each.find_all(exp.Column)}
        rules = (rule for rule in self.settled_rules if rule.kind == "versions")
        return [rule for rule in rules if names.intersection(map(str.lower, rule.marks))]

    def _overrules(self, own: exp.Expr, rule: Rule) -> bool:
        """Whether it picks its own values of the rule's column, or names one that is left out."""
        owners = {rule.table.name, rule.route[-1].role if rule.route else ""} - {None}
        marks = {f"{owner}.{name}".lower() for owner in owners for name in rule.columns}
        marks |= {read.lower() for read in (rule.finding.reads if rule.finding else ())}
        lookups = {
            join.one.lower()
            for join in rule.table.joins
            if rule.kind == "void_rows" and list(join.many_columns) == rule.columns
        }
        nodes = [
            node
            for node in own.find_all(exp.Column)
            if f"{node.table}.{node.name}".lower() in marks or node.table.lower() in lookups
        ]
        listed = {value.name for value in rule.keep.find_all(exp.Literal)}
        listed |= set(rule.finding.values if rule.finding else ())
        parts = conjuncts(own)
        for test in (node.find_ancestor(exp.Predicate) for node in nodes):
            if test is None or not listed:
                return True
            is_picked = isinstance(test, exp.EQ | exp.In) and any(test == p for p in parts)
            if is_picked or any(value.name in listed for value in test.find_all(exp.Literal)):
                return True
        return False

    def happened(self, name: str) -> exp.Expr:
        """Returns the condition for a real date in the column, and no stand-in for "not yet"."""
        if name not in self._ends:
            ends = (end(this=sql.column(name)) for end in (exp.Min, exp.Max))
            rows = self.ground.rows(sql.select(self.whole, *ends))
            self._ends[name] = next(iter(rows), (None, None))
        (first, last), column = self._ends[name], self.whole.column(name)
        form = column and column.stored_as
        tests: list[exp.Expr] = []
        if column and form and form != "yyyymmdd":
            return sql.column(name) > exp.convert("1" if column.kind == "text" else 0)
        if form or first == "" or (_as_day(first) or date.max) <= _LONG_AGO:
            tests.append(sql.column(name) > self.day_in(name, _LONG_AGO))
        if (_as_day(last) or (date.max if str(last).startswith("99") else date.min)) >= _FAR_OFF:
            tests.append(sql.column(name) < self.day_in(name, _FAR_OFF))
        return exp.and_(*tests) if tests else sql.filled(name)

    def date_for(self, rows: exp.Expr) -> exp.Column | None:
        """Returns a date that all these rows have: its own, unless some never got that far."""
        if not self.time or self.time.table:
            return self.time
        others = (each.name for each in self.with_role("time") if each.name != self.time.name)
        for name in (self.time.name, *others):
            # A few rows with no date are slips, and no sign of a later stage.
            if self.share(self.happened(name), rows) >= _NEARLY_ALL:
                return sql.column(name)
        return None

    def share(self, test: exp.Expr, *rows: exp.Expr) -> float:
        """Returns the share of those rows that meet the test, or 1 if that cannot be told."""
        query = sql.select(self.whole, exp.Count(this=exp.case().when(test, "1")), sql.count())
        counts = self.ground.rows(query.where(*map(sql.exact, rows)))
        return counts[0][0] / counts[0][1] if counts and counts[0][1] else 1

    def day_in(self, name: str, day: date) -> exp.Expr:
        """Returns the day as that column would hold it."""
        column = self.whole.column(name)
        if not (column and column.stored_as == "yyyymmdd"):
            return exp.convert(day.isoformat() if column and column.kind == "text" else day)
        return exp.convert(f"{day:%Y%m%d}" if column.kind == "text" else int(f"{day:%Y%m%d}"))

    def last_day(self, name: str) -> date:
        """Returns the column's last date up to today, or today if that cannot be told."""
        return self.known_last_day(name) or self.ground.queries.scope.today()

    def known_last_day(self, name: str) -> date | None:
        today, column = self.ground.queries.scope.today(), sql.column(name)
        query = sql.select(self.whole, exp.Max(this=column))
        rows = self.ground.rows(query.where(sql.exact(column <= self.day_in(name, today))))
        return _as_day(rows[0][0]) if rows else None

    def _test(self, rule: Rule) -> exp.Expr | None:
        """Returns None if a catalog file could not say which way leads to the rule's table."""
        if not rule.route:
            return sql.shortened(rule.keep, self.name)
        owner = rule.route[-1].role or rule.table.name
        if self.ground.view.ways(self.name, rule.table.name)[1:] and not rule.route[-1].role:
            return None
        test = rule.keep.copy() if _passes_null(rule.keep) else rule.condition().unnest()
        for node in list(test.find_all(exp.Column)):
            node.replace(sql.column(node.name, owner))
        return sql.shortened(test, self.name)

    def with_role(self, role: str) -> Iterator[Column]:
        return (column for column in self.columns if column.role == role)


def _singular(name: str) -> str:
    *others, last = name_words(name) or [""]
    return " ".join([*others, identifier_key(last)])


def _as_day(value: Any) -> date | None:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    found = re.match(r"\d{8}$|\d{4}-\d\d-\d\d", str(value))
    try:
        return date.fromisoformat(found[0]) if found else None
    except ValueError:
        return None


def _passes_null(test: exp.Expr) -> bool:
    """Whether it holds where all its columns are empty, as they are for a row with no parent."""
    test = test.unnest()
    if isinstance(test, exp.Or):
        return any(map(_passes_null, test.flatten()))
    return (
        isinstance(test, exp.Is) and isinstance(test.this, exp.Column) and test.right == exp.null()
    )
