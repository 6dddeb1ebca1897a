"""What one subject may be told of the catalog's prose, notes and lineage.

Prose can name anything. So a sentence is kept back when it names a table, column, metric or
indexed value that the subject may not see. Nothing marks the gap.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from steward.catalog.entries import Note
from steward.catalog.model import Column, ColumnRef, Cookbook, Definition, Metric, Table
from steward.catalog.snapshot import Snapshot
from steward.catalog.words import HAN, value_key

if TYPE_CHECKING:
    from steward.catalog.view import CatalogView

COMMON_COLUMN = 30  # a name that this many tables use gives none of them away
MAX_NAME_WORDS = 4
MAX_VALUE_WORDS = 6
MAX_TEXT = 4_000  # characters of one text that are checked, and so can be shown
_NAME = re.compile(rf"[^\W{HAN}]+")
_SENTENCE = re.compile(r".+?(?:[.!?](?=\s)|[。\uff01\uff1f\n]|$)\s*", re.DOTALL)
_STRUCTURE = "name type kind role synonyms plain_name pii unit over_time ahead stored_as".split()


def without_prose(column: Column) -> Column:
    """Only what is safe for anyone who sees the column."""
    return Column(**{key: getattr(column, key) for key in _STRUCTURE})


class Disclosure:
    """What the returned prose names goes to `cite`, for the audience rule."""

    def __init__(
        self,
        catalog: Snapshot,
        view: "CatalogView",
        holds: Callable[[ColumnRef, str], bool] = lambda column, value: False,
        cite: Callable[[str, list[str]], None] = lambda table, columns: None,
    ) -> None:
        """`holds` says whether a value is in the subject's own rows of a filtered table."""
        self._catalog, self._view, self._sees = catalog, view, view.visibility
        self._holds, self._tell = holds, cite

    def table(self, name: str) -> Table | None:
        """The view's table, with all that they may be told of it and of its columns."""
        seen, full = self._view.table(name), self._catalog.table(name)
        if seen is None or full is None:
            return None
        update = {
            key: self.prose(getattr(full, key), full)
            for key in ("description", "purpose", "avoid", "grain")
        }
        condition = self.mandatory_filter(full)
        return seen.model_copy(
            update={
                **update,
                "owner": full.owner,
                "usage": full.usage,
                "trust": full.trust,
                "pitfalls": self.whole(full.pitfalls, full),
                "mandatory_filter": condition,
                "filter_reads": full.filter_reads if condition else (),
                "lineage": tuple(filter(self._sees.sees_table, full.lineage)),
                "notes": self._notes(full.notes, full, None),
                "columns": tuple(self.column(full, c) for c in full.columns if seen.column(c.name)),
            }
        )

    def column(self, table: Table, column: Column) -> Column:
        """Both as the snapshot has them. The subject must see the column."""
        sources = tuple(filter(self._sees_column, column.lineage))
        is_clear = self._sees.sees_clear(table.name, column.name)
        definition = column.definition if sources == column.lineage and is_clear else ""
        return without_prose(column).model_copy(
            update={
                "description": self.prose(column.description, table),
                "pitfalls": self.whole(column.pitfalls, table),
                "min": column.min if is_clear else None,
                "max": column.max if is_clear else None,
                "definition": "".join(self.whole([definition], table)),
                "lineage": sources,
                "notes": self._notes(column.notes, table, column),
            }
        )

    def mandatory_filter(self, table: Table) -> str | None:
        is_clear = all(
            self._sees_column(read) and self._sees.sees_clear(*read) for read in table.filter_reads
        )
        return table.mandatory_filter if is_clear and not table.has_broken_filter else None

    def metric(self, name: str) -> Metric | None:
        if not (self._view.metric(name) and (metric := self._catalog.metric(name))):
            return None
        home = self._catalog.table(metric.table or "")
        texts = {"description": self.prose(metric.description, home)}
        return metric.model_copy(update={**texts, "pitfalls": self.whole(metric.pitfalls, home)})

    def definition(self, entry: Definition) -> Definition | None:
        """Whole or not at all: half a definition is another definition."""
        is_seen = (
            all(map(self._sees.sees_table, entry.tables))
            and all(map(self._sees_column, entry.columns))
            and all(map(self._view.metric, entry.metrics))
            and self.whole([f"{entry.name}: {entry.definition}"])
        )
        if not is_seen:
            return None
        self._cite(read for name in entry.metrics for read in self._behind(name))
        self._cite([*entry.columns, *(ColumnRef(table, "") for table in entry.tables)])
        return entry.model_copy(update={"synonyms": self.whole(entry.synonyms)})

    def glossary(self) -> list[Definition]:
        return list(filter(None, map(self.definition, self._catalog.glossary)))

    def cookbooks(self) -> list[Cookbook]:
        """Those with something in their reach. Recipes have their own access, so none is named."""
        found = []
        for book in self._catalog.cookbooks:
            tables = tuple(filter(self._sees.sees_table, book.tables))
            metrics = tuple(filter(self._view.metric, book.metrics))
            is_in_reach = tables or metrics or not (book.tables or book.metrics)
            if is_in_reach and self.whole([book.name]):
                seen = {"tables": tables, "metrics": metrics, "recipes": ()}
                texts = {"background": self.prose(book.background)}
                found.append(book.model_copy(update={**seen, **texts}))
        return found

    def prose(self, text: str, home: Table | None = None) -> str:
        """The sentences that they may read. `home` is the table that the text is about."""
        if not text or self.whole([text], home):
            return text
        return "".join(self.whole(_SENTENCE.findall(text[:MAX_TEXT]), home)).strip()

    def whole(self, texts: Iterable[str], home: Table | None = None) -> tuple[str, ...]:
        """The texts that they may read, each whole or not at all."""
        shown = []
        for text in texts:
            if not text or len(text) > MAX_TEXT:
                continue
            names = self._named(text, home)
            values = None if names is None else self._values(text)
            if names is not None and values is not None:
                self._cite(names + values)
                shown.append(text)
        return tuple(shown)

    def allows(self, texts: Iterable[str]) -> bool:
        """Whether they may read them all. It cites nothing."""
        return all(
            self._named(text, None) is not None and self._values(text) is not None for text in texts
        )

    def _notes(self, notes: Iterable[Note], home: Table, of: Column | None) -> tuple[Note, ...]:
        own = f"{home.name}.{of.name}" if of else home.name
        return tuple(
            note
            for note in notes
            if all(self._may_read(name, note.from_data) for name in (own, *note.reads))
            and self._named(note.text, home) is not None
        )

    def _may_read(self, name: str, wholly: bool) -> bool:
        if table := self._catalog.table(name):
            is_seen = self._sees.sees_table(table.name)
            return is_seen and (not wholly or self._sees.sees_all_rows(table.name))
        owner, _, last = name.rpartition(".")
        table = self._view.table(owner)
        if not (table and (column := table.column(last))):
            return False
        return not wholly or self._is_open(ColumnRef(table.name, column.name))

    def _named(self, text: str, home: Table | None) -> list[ColumnRef] | None:
        """The tables (with no column) and columns in the text; None if one of them is hidden."""
        words = _NAME.findall(text)
        phrases = _spans([word.lower() for word in words], MAX_NAME_WORDS, "_")  # names, as spoken
        lowered = phrases | _han_spans(text)
        called: dict[str, list[str]] = defaultdict(list)
        for word, name in self._catalog.names_among(lowered):
            called[word].append(name)
        named, tables = [], [home] if home else []
        for word, names in called.items():
            qualified = [name for name in names if "." in name and name.lower() in text.lower()]
            seen = next(filter(self._sees.sees_table, qualified or names), None)
            is_own_column = home and not qualified and home.column(word)
            if not all(map(self._sees.sees_table, qualified)) or not (seen or is_own_column):
                return None
            if seen and (table := self._catalog.table(seen)):
                tables.append(table)
                named.append(ColumnRef(seen, ""))
        for table in tables:
            held = (c.name for c in table.columns if c.name.lower() in lowered)
            named += (ColumnRef(table.name, name) for name in held)
        if not all(self._sees_column(column) for column in named if column.column):
            return None
        placed = {column.column.lower() for column in named} | called.keys()
        for metric in filter(None, map(self._catalog.metric, lowered - placed)):
            if not self._view.metric(metric.name):
                return None
            placed.add(metric.name.lower())
            named += self._behind(metric.name)
        for word in set(words):
            if word.lower() not in placed and (found := self._elsewhere(word)) is not None:
                if not found:
                    return None
                named += found
        return named

    def _behind(self, name: str) -> list[ColumnRef]:
        metric = self._catalog.metric(name)
        if metric and metric.table:
            return [ColumnRef(metric.table, ""), *metric.reads]
        return [read for part in (metric.parts if metric else ()) for read in self._behind(part)]

    def _elsewhere(self, word: str) -> list[ColumnRef] | None:
        """For the name of another table's column, that column: nothing if it is hidden."""
        is_identifier = re.search(r"[^\W_]_[^\W_]|[a-z][A-Z]", word)
        holders = self._catalog.columns_called(word, COMMON_COLUMN) if len(word) > 2 else []
        if len(holders) == COMMON_COLUMN:
            return None
        if not is_identifier:  # a plain word says nothing of a table that they do not know
            holders = [column for column in holders if self._sees.sees_table(column.table)]
        return [column for column in holders if self._sees_column(column)][:1] if holders else None

    def _values(self, text: str) -> list[ColumnRef] | None:
        """A column for each indexed value in the text; None if they may not know one of them."""
        plain = {word for word in re.findall(r"\b[a-z]+\b", text) if not _is_quoted(word, text)}
        marked = {word.lower() for word in _NAME.findall(text) if not word.islower()}
        spans = _spans(value_key(text).split(), MAX_VALUE_WORDS, " ") - (plain - marked)
        holders: dict[str, list[tuple[ColumnRef, str]]] = defaultdict(list)
        for key, column, value in self._catalog.values.find(spans):
            holders[key].append((column, value))
        named = []
        for found in holders.values():
            if any(_is_quoted(value, text) for _, value in found):
                known = next((c for c, value in found if self.knows(c, value)), None)
                if known is None:
                    return None
                named.append(known)
        return named

    def knows(self, column: ColumnRef, value: str) -> bool:
        is_clear = self._sees_column(column) and self._sees.sees_clear(*column)
        return is_clear and (self._is_open(column) or self._holds(column, value))

    def _is_open(self, column: ColumnRef) -> bool:
        return self._sees.sees_all_rows(column.table) and self._sees.sees_clear(*column)

    def _sees_column(self, column: ColumnRef) -> bool:
        return self._sees.sees_table(column.table) and self._sees.sees_column(*column)

    def _cite(self, columns: Iterable[ColumnRef]) -> None:
        for table, column in columns:
            self._tell(table, [column] if column else [])


def _spans(words: list[str], longest: int, glue: str) -> set[str]:
    lengths = range(1, longest + 1)
    return {glue.join(words[at : at + length]) for at in range(len(words)) for length in lengths}


def _han_spans(text: str) -> set[str]:
    """Chinese has no spaces, so any stretch of it may be a name."""
    runs = (run for run in re.findall(r"\w+", text.lower()) if not run.isascii())
    return {run[i : i + n] for run in runs for i in range(len(run)) for n in range(2, 9)}


def _is_quoted(value: str, text: str) -> bool:
    """Whether the text gives the value itself, and not just a common word that equals it."""
    if re.fullmatch(r"[a-z]+|[A-Za-z]|\d{1,4}", value):
        return re.search(rf"['\"`\u2018\u201c]{value}['\"`\u2019\u201d]", text) is not None
    return value in text or not (value.isascii() and value.isalpha())
