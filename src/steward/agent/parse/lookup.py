"""Looks in the warehouse for words that the catalog and its value index do not explain."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from steward.agent.language import function_words
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.segments import Segmenter
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.parse.values import ValueFinder
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field
from steward.catalog.model import Column, ColumnRef
from steward.catalog.words import fold
from steward.policy.request import QueryFailed, Refused

MAX_FIELDS = 10
MAX_SPELLINGS = 60
MAX_WORDS = 10
MAX_LARGE_COLUMNS = 6  # searched for words that stand beside no column's name
_LINKS = ("is", "of", "filler", "not", "prep")


class Lookup:
    def __init__(self, queries: Queries, meanings: Meanings, finder: ValueFinder) -> None:
        self._queries, self._meanings, self._finder = queries, meanings, finder
        self._definitions = queries.definitions

    def extend(self, segmenter: Segmenter, tokens: Tokens) -> bool:
        """Add what is found to the segmenter. False if there was nothing to look for."""
        unknown = [t for t in tokens.of_kind("unknown") if t.text[0].isalnum()]
        # A value of some column may also be one of a dimension that is an expression.
        unsure = [t for t in tokens.of_kind("value") if all(v.field.table for v in t.values)]
        doubtful = [t for t in tokens.of_kind("name") if self._meanings.fit(t) > 1]
        if not (unknown or unsure or doubtful):
            return False
        named = [field for token in unknown for field in self._named_fields(tokens, token)]
        self._complete_prefixes(segmenter, named)
        dimensions = [Field(name=dimension.name) for dimension in self._queries.view.dimensions()]
        unindexed = [
            f for f in dimensions if self._holds_text(f) and not self._finder.is_indexed(f)
        ]
        fields = [*named, *(self._by_shape(tokens, unknown) if unknown else ()), *unindexed]
        spellings = self._spellings(segmenter, [*unknown, *unsure, *doubtful])
        searched = list(dict.fromkeys(fields))[:MAX_FIELDS]
        explained = []
        for field in searched:
            segmenter.add_values(found := self._finder.search(field, spellings))
            explained += [key.split() for key in found]
        left = [t for t in unknown if not any(fold(t.text) in words for words in explained)]
        return self._search_large(segmenter, tokens, left, searched) or bool(fields)

    def _search_large(
        self, segmenter: Segmenter, tokens: Tokens, unknown: list[Token], searched: list[Field]
    ) -> bool:
        """Looks for unknown words in the nearest columns that have too many values to index."""
        spellings = self._spellings(segmenter, unknown)
        if not (0 < len(unknown) <= MAX_WORDS and spellings):
            return False
        others = (field for field in self._unindexed_fields(tokens) if field not in searched)
        fields = list(islice(others, MAX_LARGE_COLUMNS))
        # Nobody asked for these queries, so one that is too costly only leaves the words unknown.
        with suppress(AskBack, QueryFailed, Refused):
            for found in [self._finder.search(each, spellings, is_large=True) for each in fields]:
                segmenter.add_values(found)
        return bool(fields)

    def _unindexed_fields(self, tokens: Tokens) -> Iterator[Field]:
        for table in map(self._definitions.table, self._tables_near(tokens)):
            for column in table.columns:
                if column.kind == "text" and column.role in ("dimension", "key") and not column.pii:
                    field = self._meanings.field_of(ColumnRef(table.name, column.name))
                    if self._finder.is_clear(field) and not self._finder.is_indexed(field):
                        yield field

    def _spellings(self, segmenter: Segmenter, tokens: list[Token]) -> list[str]:
        """Each phrase that holds one of these tokens and has no function word at either end."""
        phrases = []
        for first, last in sorted(segmenter.keys, key=lambda bounds: bounds[1] - bounds[0]):
            opening, closing = segmenter.atoms[first], segmenter.atoms[last - 1]
            holds = any(opening.start() <= t.start and t.end <= closing.end() for t in tokens)
            is_loose = any(fold(atom[0]) in function_words() for atom in (opening, closing))
            if holds and last - first <= MAX_WORDS and not is_loose:
                phrases.append(segmenter.written((first, last)))
        return list(dict.fromkeys([*self._queries.personal.values(), *phrases]))[:MAX_SPELLINGS]

    def _named_fields(self, tokens: Tokens, token: Token) -> list[Field]:
        """Those of the name that stands next to it."""
        name = token
        while name.kind in ("unknown", "value", "number") or name.has("and", "or"):
            name = tokens.before(name, *_LINKS)
        name = name if name.kind == "name" else tokens.after(token)
        fields = best(self._meanings.fields(name)) if name.kind == "name" else []
        ends = map(self._meanings.end_of, self._meanings.ways(name))
        for subject in (*self._meanings.subjects(name), *ends):
            table = self._definitions.table(subject)
            names = [
                table.label,
                *table.key[:1],
                *(c.name for c in table.columns if "name" in c.pii),
            ]
            fields += [self._meanings.field_of(ColumnRef(subject, n)) for n in names if n]
        return [field for field in fields if self._holds_text(field)]

    def _by_shape(self, tokens: Tokens, unknown: list[Token]) -> list[Field]:
        """Columns of the PII that the question holds, and keys if it holds something like an id."""
        kinds = {re.sub(r"^<|_\d+>$", "", name).lower() for name in self._queries.personal}
        has_id = any(re.search(r"\d", token.text) for token in unknown)
        if not (kinds or has_id):
            return []

        def fits(column: Column, key: tuple[str, ...]) -> bool:
            is_key = has_id and key == (column.name,) and column.kind not in ("integer", "decimal")
            return is_key or any(tag in kind for tag in column.pii for kind in kinds)

        tables = [self._definitions.table(name) for name in self._tables_near(tokens)]
        return [
            self._meanings.field_of(ColumnRef(table.name, column.name))
            for table in tables
            for column in table.columns
            if fits(column, table.key)
        ]

    def _tables_near(self, tokens: Tokens) -> list[str]:
        homes = []
        for token in tokens.of_kind("name"):
            homes += self._meanings.tables(token)
            homes += [t for m in self._meanings.metrics(token) for t in self._definitions.tables(m)]
            homes += [self._definitions.home(f) for f in best(self._meanings.fields(token))]
        near = [
            table for home in filter(None, homes) for table in self._queries.view.reachable(home)
        ]
        return list(dict.fromkeys(near)) or self._queries.view.table_names(MAX_FIELDS * 5)

    def _complete_prefixes(self, segmenter: Segmenter, fields: list[Field]) -> None:
        for cut in re.finditer(r"(\w[\w-]*)\.\.", segmenter.text):
            bounds = segmenter.bounds_of(*cut.span(1))
            for field in list(dict.fromkeys(fields))[:MAX_FIELDS]:
                if bounds and (value := self._finder.starting(field, cut[1])):
                    segmenter.add_value(bounds, value)

    def _holds_text(self, field: Field) -> bool:
        if self._definitions.is_calendar(field):
            return False
        column = self._definitions.column(field)
        return column is None or column.kind in ("text", "other")
