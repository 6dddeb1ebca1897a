"""What a table means by way of another: its roles, statuses, currency and versions there."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from sqlglot import exp

from steward.catalog.entries import Finding
from steward.catalog.findings import listed
from steward.catalog.units import name_words_for
from steward.knowledge_ingest.declared import Reference
from steward.knowledge_ingest.scout.checks import Checks, OutOfTime
from steward.knowledge_ingest.scout.marked_rows import Sense, sense_of_status
from steward.knowledge_ingest.scout.meanings import Meanings
from steward.knowledge_ingest.scout.money import is_plain_code, local_amounts, rates_finding
from steward.knowledge_ingest.scout.names import CODE_WORDS, ID_WORDS, ends_with, words
from steward.knowledge_ingest.scout.profile import TableProfile
from steward.knowledge_ingest.scout.sight import among, cell, is_empty
from steward.knowledge_ingest.scout.versions import is_id, subject_of
from steward.knowledge_ingest.scout.vocabulary import known
from steward.policy.request import QueryFailed, Refused
from steward.warehouse.errors import Failure

MATCHED_SHARE = 0.75  # of a column's ids, that must have versions
MAX_VERSIONED = 50  # tables that are tried against one table of versions


class Across:
    def __init__(
        self,
        tables: Mapping[str, TableProfile],
        meanings: Mapping[str, Meanings],
        joins: Sequence[Reference],
        dialect: str,
    ) -> None:
        self._tables = tables
        self._meanings = meanings
        self._dialect = dialect
        self._joins: dict[str, list[Reference]] = defaultdict(list)
        for join in joins:
            if len(join.many_columns) == 1:
                self._joins[join.many].append(join)
        self.as_of: dict[Reference, tuple[str, ...]] = {}  # with the dates of each

    def findings(self, name: str) -> list[Finding]:
        """Returns the table's own findings, and those that its joins add."""
        if rates := self._rates(name):
            return [rates]
        added = (*self._roles(name), *self._statuses(name), *self._currency(name))
        own = filter(None, (self._without_keys(name, f) for f in self._meanings[name].findings))
        return list({f.name: f for f in (*own, *added)}.values())

    def _keys(self, name: str) -> set[str]:
        return {join.many_columns[0] for join in self._joins[name]}

    def _without_keys(self, name: str, finding: Finding) -> Finding | None:
        """A column that joins is no amount, though its name may sound like one."""
        if finding.kind not in ("currency", "scale"):
            return finding
        first = 1 if finding.kind == "currency" else 0
        named = finding.columns[first:]
        if not (amounts := [column for column in named if column not in self._keys(name)]):
            return None
        evidence = finding.evidence.replace(listed(named), listed(amounts))
        columns = (*finding.columns[:first], *amounts)
        return finding.model_copy(update={"columns": columns, "evidence": evidence})

    def find_as_of_joins(self, checks: Checks) -> None:
        """Joins each table that has a thing's id to the thing's versions, unless it has a way."""
        versioned = {name: each.valid for name, each in self._meanings.items() if each.valid}
        holders = defaultdict(list)
        for table in self._tables.values() if versioned else ():
            for column in table.columns.values():
                if is_id(table, column) and table.name not in versioned and column.counts.filled:
                    holders[subject_of(table, column)].append((table, column))
        for name, valid in versioned.items():
            one = self._tables[name]
            thing = one.columns[self._meanings[name].findings[0].columns[0]]
            near = [
                (table, column)
                for table, column in holders[subject_of(one, thing)]
                if column.kind == thing.kind and table.table.path[:-1] == one.table.path[:-1]
                if all(join.one != name for join in self._joins[table.name])
                if "." not in column.name + thing.name
            ]
            # The things' own table gets its join by way of any other's.
            facts = [(table, column) for table, column in near if not table.is_unique(column)]
            for table, column in (facts or near)[:MAX_VERSIONED]:
                join = Reference(table.name, (column.name,), name, (thing.name,))
                with suppress(OutOfTime):
                    if self._is_matched(checks, join):
                        self.as_of[join] = valid

    def _is_matched(self, checks: Checks, join: Reference) -> bool:
        many, one = self._tables[join.many], self._tables[join.one]
        try:
            values, found = checks.matches(many, join.many_columns, one, join.one_columns)
        except Refused:
            return False
        except QueryFailed as error:
            if error.failure in (Failure.UNAVAILABLE, Failure.CANCELLED):
                raise
            return False
        return found >= MATCHED_SHARE * values > 0

    def _rates(self, name: str) -> Finding | None:
        """Returns a finding for rates by an id, which a table of currencies gives a code."""
        if not (rates := self._meanings[name].rates):
            return None
        for join in (j for j in self._joins[name] if j.many_columns == rates.columns[:1]):
            lookup = self._meanings[join.one]
            means = {code: rates.means[n] for n, code in lookup.codes.items() if n in rates.means}
            base = lookup.codes.get(rates.base_id, rates.base)
            if found := rates_finding(self._tables[name], rates.columns, means, base):
                return found.model_copy(update={"reads": (f"{join.one}.{lookup.code_label}",)})
        return None

    def _roles(self, name: str) -> Iterator[Finding]:
        table = self._tables[name]
        by_target = defaultdict(list)
        for join in self._joins[name]:
            by_target[join.one].append(join)
        taken: set[str] = set()
        for one, joins in by_target.items():
            roles = {join.many_columns[0]: self._role(join) for join in joins}
            new = set(roles.values()) - taken
            if len(new) == len(joins) > 1:
                taken |= new
                counts = [f"{c} in {table.columns[c].counts.filled:,}" for c in roles]
                yield Finding(
                    kind="roles",
                    columns=tuple(roles),
                    values=tuple(roles.values()),
                    reads=(f"{one}.{joins[0].one_columns[0]}",),
                    evidence=f"{len(joins)} columns refer to {one}: {listed(counts)} rows.",
                    supported=True,
                    share=1,
                )

    def _role(self, join: Reference) -> str:
        """Returns `origin` for an `origin_airport_id` that refers to `airports`."""
        entity = self._tables[join.one].plain_entity
        plain = self._tables[join.many].plain[join.many_columns[0]]
        named = tuple(word for word in plain if word not in ID_WORDS | CODE_WORDS) or entity
        if ends_with(named, entity) and named[: -len(entity)] and entity[-1] != "date":
            named = named[: -len(entity)]
        return "_".join(named)

    def _statuses(self, name: str) -> Iterator[Finding]:
        table, counts = self._tables[name], self._meanings[name].status_rows
        for join in self._joins[name]:
            column, labels = table.columns[join.many_columns[0]], self._meanings[join.one].statuses
            rows = counts.get(column.name, {})
            by_sense: dict[Sense, list[str]] = defaultdict(list)
            for code in sorted(labels.keys() & rows.keys()):
                if sense := sense_of_status(table, labels[code]):
                    by_sense[sense].append(code)
            for sense, codes in by_sense.items():
                values, marked = [labels[code] for code in codes], sum(map(rows.__getitem__, codes))
                keep = exp.or_(is_empty(cell(column)), among(column, codes).not_())
                yield Finding(
                    kind=sense.kind,
                    columns=(column.name,),
                    values=tuple(values),
                    keep=keep.sql(self._dialect),
                    reads=(f"{join.one}.{self._meanings[join.one].status_label}",),
                    evidence=f"{column.name} stands for {listed([*map(repr, values)], 'or')} in "
                    f"{marked:,} of {table.rows:,} rows.",
                    supported=sense.is_sure and 2 * marked <= table.rows,
                    share=round(marked / table.rows, 6),
                    part=sense.part,
                )

    def _currency(self, name: str) -> Iterator[Finding]:
        """Yields findings for amounts that are, or may be, in the currency of a parent's row."""
        table = self._tables[name]
        has_own = any(name_words_for("currency").intersection(w) for w in table.plain.values())
        amounts = [] if has_own or self._meanings[name].currency else local_amounts(table)
        amounts = [column for column in amounts if column.name not in self._keys(name)]
        ways = list(self._ways_to_currency(name)) if amounts else []
        if not ways:
            return
        join, holder = min(ways, key=lambda way: (not self._is_line(way[0]), way[0].one != way[1]))
        code, is_direct = self._meanings[holder].currency, join.one == holder
        belongs = f"Each row belongs to one of {holder}, whose {code} holds the codes of "
        belongs += f"{self._tables[holder].columns[code].counts.distinct} currencies."
        finding = Finding(
            kind="currency",
            columns=join.many_columns,
            reads=(f"{holder}.{code}",),
            evidence=belongs,
            supported=True,
            share=1,
        )
        own = [c.name for c in amounts if known("kept_at_home").isdisjoint(table.plain[c.name])]
        if not (is_direct and self._is_line(join)):
            # A question takes a plainly named currency of a direct parent with no finding.
            is_plain = is_direct and is_plain_code(code)
            own = [n for n in own if is_plain and table.plain[n] == words(n)]
        elif own:
            yield finding.model_copy(update={"columns": (*join.many_columns, *own)})
        for amount in (column.name for column in amounts if column.name not in own):
            doubt = {
                "columns": (*join.many_columns, amount),
                "evidence": f"{belongs} Yet {amount} may be kept in one currency.",
                "supported": False,
                "part": amount,
            }
            yield finding.model_copy(update=doubt)

    def _ways_to_currency(self, name: str) -> Iterator[tuple[Reference, str]]:
        """Yields each join to a table of several currencies or to its lines, with that table."""
        for join in self._joins[name]:
            above = [each.one for each in self._joins[join.one] if self._is_line(each)]
            for holder in (join.one, *above):
                is_place = name_words_for("places").intersection(self._tables[holder].plain_entity)
                if self._meanings[holder].currency and not is_place:
                    yield join, holder

    def _is_line(self, join: Reference) -> bool:
        """Whether the rows are parts of a document, by the tables' names or by a line's number."""
        table, parent = self._tables[join.many], self._tables[join.one]
        if parent.plain_entity[-1] in known("parties", "goods"):
            return False
        if parent.plain_entity[-1] in table.plain_entity or table.plain_entity[-1] in known(
            "lines"
        ):
            return True
        return any(
            named[0] in ("line", "sequence", "position") and named[-1] in (*CODE_WORDS, named[0])
            for named in table.plain.values()
        )
