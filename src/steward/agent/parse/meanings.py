"""What a name could stand for: something to measure, to group by, or a table."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar

from steward.agent.compile.clock import DATED
from steward.agent.language import word_list
from steward.agent.parse.tokens import Token
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.model import Column, ColumnRef, Join
from steward.catalog.routes import via_of
from steward.catalog.terms import Fit, Term
from steward.catalog.words import identifier_key, name_key, name_words, spoken, value_key

T = TypeVar("T")
# Words that speak of a date itself, and endings that speak of what happened on it.
_DATE_NOUN = re.compile(r"(date|time|timestamp|day)s?\b|[_日期间]", re.IGNORECASE)
_VERB_ENDING = re.compile(r"(ed| on| at)$", re.IGNORECASE)


def best(ranked: Iterable[tuple[int, T]]) -> list[T]:
    found = list(ranked)
    top = min((fit for fit, _ in found), default=0)
    return list(dict.fromkeys(item for fit, item in found if fit == top))


def is_quantity(column: Column | None) -> bool:
    if column is None or column.role:
        return bool(column and column.role == "measure")
    return column.kind in ("integer", "decimal") and name_words(column.name)[-1:] != ["id"]


class Meanings:
    def __init__(self, scope: Scope) -> None:
        self.view, self.definitions = scope.view, scope.definitions
        self._access, self._catalog = scope.access, scope.access.catalog

    def field_of(self, reference: ColumnRef) -> Field:
        """The catalog's dimension for that column, if it has one."""
        return self._dimensions.get(reference) or Field(table=reference[0], name=reference[1])

    def has_own_way(self, field: Field) -> bool:
        """Whether it is a dimension written with a role, and so not just the column it ends in."""
        tree = self.definitions.tree(self.definitions.dimension(field).sql)
        return any(node.db for node in own_columns(tree))

    def fit(self, token: Token) -> Fit:
        return min((term.fit for term in token.terms), default=Fit.PART)

    def metrics(self, token: Token) -> list[Measure]:
        terms = (t for t in token.terms if t.kind == "metric" and t.fit == self.fit(token))
        return [Measure(metric=term.name) for term in terms]

    def tables(self, token: Token) -> list[str]:
        return self.refined(best((t.fit, t.name) for t in token.terms if t.kind == "table"))

    def refined(self, tables: list[str]) -> list[str]:
        """Less those that a pipeline turns into another of them, which goes by the same name."""
        if len(tables) < 2:
            return tables
        names = {
            table.name: {identifier_key(n) for n in (table.path[-1], *table.synonyms)}
            for table in map(self.definitions.table, tables)
        }
        cruder = {
            source
            for table in names
            for source in self._catalog.upstream(table)
            if source != table and names[table] & names.get(source, set())
        }
        return [table for table in tables if table not in cruder] or tables

    def fields(self, token: Token) -> list[tuple[Fit, Field]]:
        found = []
        for term in token.terms:
            if term.kind == "dimension":
                found.append((term.fit, Field(name=term.name)))
            elif term.kind == "column":
                found.append((term.fit, self.field_of(ColumnRef(term.owner, term.name))))
        return [
            (fit, field.model_copy(update={"via": via}))
            for fit, field in found
            for via in token.via or ("",)
        ]

    def quantities(self, token: Token) -> list[tuple[Fit, Field]]:
        return [hit for hit in self.fields(token) if is_quantity(self.definitions.column(hit[1]))]

    def times(self, token: Token) -> list[tuple[Fit, Field]]:
        return [hit for hit in self.fields(token) if self.is_time(hit[1])]

    def is_time(self, field: Field) -> bool:
        column = self.definitions.column(field)
        return bool(column and (column.kind in DATED or column.role == "time"))

    def names_date(self, token: Token) -> bool:
        fields = best(self.fields(token))
        is_time = bool(fields) and all(map(self.is_time, fields))
        return is_time and not (self.names_table(token) or self.metrics(token))

    def names_event(self, token: Token) -> bool:
        """Whether it says what happened, as "shipped" does, and not when, as "ship date" does."""
        if not self.names_date(token) or _DATE_NOUN.search(token.text):
            return False
        is_verb = bool(_VERB_ENDING.search(token.text))
        return is_verb or self.fit(token) is Fit.PART or token.function == "count"

    def is_label(self, field: Field) -> bool:
        return bool(field.table) and self.definitions.table(field.table).label == field.name

    def flags(self, token: Token) -> list[Field]:
        """Yes-or-no columns, which filter when they are just named."""
        said = name_key(value_key(token.text).split())
        found = []
        for fit, field in self.fields(token):
            column = self.definitions.column(field)
            words = name_words(column.name) if column else []
            plain = [word for word in words if word not in word_list("flags")]
            is_flag = column and (
                column.kind == "boolean" or (plain != words and column.kind == "integer")
            )
            if is_flag and (fit <= Fit.WHOLE or name_key(plain) == said):
                found.append(field)
        return found

    def can_measure(self, token: Token) -> bool:
        quantities = [fit for fit, _ in self.quantities(token)]
        return token.kind == "name" and bool(
            token.taught or self.metrics(token) or self.fit(token) in quantities
        )

    def names_table(self, token: Token) -> bool:
        """A table is among its best readings, or is the one behind a metric or a dimension."""
        fits = [term.fit for term in token.terms if term.kind == "table"]
        named = {t.name for t in token.terms if t.kind == "table" and t.fit <= Fit.WHOLE}
        rivals = [
            term.fit
            for term in token.terms
            if term.kind == "column"
            # A steward's word for one way to the table is still a word for the table.
            if not (term.fit is Fit.CURATED and self._leads_to(term, named))
        ]
        return bool(fits) and min(fits) <= min(rivals, default=Fit.PART)

    def _leads_to(self, column: Term, tables: set[str]) -> bool:
        joins = self.joins(Field(table=column.owner, name=column.name)) if tables else []
        return any(join.one in tables for join in joins)

    def asks_for_code(self, token: Token, field: Field) -> bool:
        """Whether the words ask for a foreign key's own values, as "shop code" and "ISBN" do."""
        keys = (self.view.column(join.one, join.one_columns[0]) for join in self.joins(field))
        endings = {word for key in keys if key for word in name_words(key.name)[-1:]}
        is_as_stored = token.text.lower() == field.name.lower() != spoken(field.name).lower()
        return is_as_stored or name_words(token.text)[-1] in endings | word_list("codes")

    def groups(self, token: Token) -> list[tuple[Fit, Field]]:
        found = [(term.fit, field) for term in token.terms for field in self._as_group(term, token)]
        if self.names_table(token):  # its key and the columns named after it are no rivals
            found = [hit for hit in found if hit[0] < Fit.PART] or [
                (Fit.PART, field)
                for table in self.tables(token)
                if (field := self.definitions.entity(table))
            ]
        return [
            (fit, field.model_copy(update={"via": via_of(via, field.via)}) if via else field)
            for fit, field in found
            for via in token.via or ("",)
        ]

    def joins(self, field: Field) -> list[Join]:
        """Those for which the field is the foreign key."""
        column = self.definitions.dimension(field).column
        joins = self.definitions.table(column.table).joins if column else ()
        return [
            j for j in joins if column and j.many_columns == (column.column,) and not j.backwards
        ]

    def ways(self, token: Token) -> list[str]:
        """Returns the `via` of each way that the name stands for: a role, or a foreign key."""
        columns = [term for term in token.terms if term.kind == "column"]
        roles = [join for term in columns for join in self._roles(term, token)]
        keys = (Field(table=t.owner, name=t.name) for t in best((t.fit, t) for t in columns))
        joins = roles or [join for key in keys for join in self.joins(key)]
        vias = (via_of(via, join) for via in token.via or ("",) for join in joins)
        return list(dict.fromkeys(vias))

    def end_of(self, via: str) -> str:
        """Returns the table to which the last join of a way leads."""
        return via.rpartition(">")[2]

    def root(self, field: Field) -> ColumnRef | Field:
        """The key that a foreign key leads to, which holds the same values."""
        passed = {field}
        while joins := self.joins(field):
            field = Field(table=joins[0].one, name=joins[0].one_columns[0])
            if field in passed:
                break
            passed.add(field)
        return self.definitions.dimension(field).column or field

    def subjects(self, token: Token) -> list[str]:
        """The tables that the name is about: its own, or that of the things it counts."""
        tables = self.tables(token) if self.names_table(token) else []
        counted = (
            self.definitions.counted(self.definitions.metric(m)) for m in self.metrics(token)
        )
        roots = (self.root(field) for field in counted if field)
        return tables or [root.table for root in roots if root.table]

    def rows_named(self, token: Token) -> list[str]:
        """Returns the tables that the name is about, or else those that its metric reads."""
        measured = (table for m in self.metrics(token) for table in self.definitions.tables(m))
        return self.subjects(token) or list(dict.fromkeys(measured))

    def counts_rows(self, token: Token) -> bool:
        """Whether it names things, as a table or a metric that counts does, and not an amount."""
        metrics = map(self.definitions.metric, self.metrics(token))
        functions = {self.definitions.function(metric) for metric in metrics}
        return self.names_table(token) or bool(functions & {"count", "distinct"})

    def _as_group(self, term: Term, token: Token) -> Iterator[Field]:
        field = None
        if term.kind == "dimension":
            field = Field(name=term.name)
        elif term.kind == "table":
            field = self.definitions.entity(term.name)
        elif term.kind == "metric" and term.fit <= Fit.WHOLE:
            field = self.definitions.counted(self.definitions.metric(Measure(metric=term.name)))
            field = field and self._labelled(field)
        elif term.kind == "column":
            field = self.field_of(ColumnRef(term.owner, term.name))
            roles = self._roles(term, token)
            # "Shop region" has become a whole name for `shops.region_id`, and is not one.
            is_short = term.fit is Fit.WHOLE and name_words(term.name)[-1:] == ["id"]
            if roles:
                field = self._far_end(roles[0]) or field
            elif (term.fit is Fit.PART or is_short) and not token.text.lower().endswith("id"):
                field = self._labelled(field)
            elif field.table and self.joins(field) and not self.asks_for_code(token, field):
                label = self._labelled(field)
                field = label if self._access.sees_clear(label.table, label.name) else field
        if field:
            yield field

    def _labelled(self, field: Field) -> Field:
        """For a foreign key, the name of the row it points to, where that has one."""
        ends = map(self._far_end, self.joins(field))
        return next(filter(None, ends), field)

    def _far_end(self, join: Join) -> Field | None:
        """Returns the name of the row that the join leads to, by that join if there are others."""
        entity = self.definitions.entity(join.one)
        if not (entity and entity.entity):
            return None
        starts = self.view.leading_to(join.many)
        routes = (route for start in starts for route in self.view.routes(start, join.one))
        is_only_way = all(route[-1:] == (join,) for route in routes)
        return entity if is_only_way else entity.model_copy(update={"via": str(join)})

    def _roles(self, term: Term, token: Token) -> list[Join]:
        """Returns the joins of the term's column whose role is what the token ends in."""
        said = f" {identifier_key(token.text)}"
        return [
            join
            for join in self.view.all_joins(term.owner)
            if join.role and term.name in join.many_columns
            if said.endswith(f" {identifier_key(join.role)}")
        ]

    @cached_property
    def _dimensions(self) -> dict[ColumnRef, Field]:
        named = {Field(name=each.name): each.column for each in reversed(self.view.dimensions())}
        return {
            column: field
            for field, column in named.items()
            if column and not self.has_own_way(field)
        }
