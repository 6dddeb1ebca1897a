"""Date columns as things that happened: `approved_at` is the step "approval"."""

import re
from collections.abc import Callable, Iterable, Sequence

from steward.agent.analyses.entity_events.entities import tables_of
from steward.agent.compile.clock import DATED
from steward.agent.parse.fields import narrowed
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column, Table
from steward.catalog.words import name_words, spoken

# These say that a column is a date, and not which step it dates.
_DATE_WORDS = {"at", "on", "date", "time", "timestamp", "datetime", "ts", "dt", "day", "utc"}
_NOT_A_STEP = re.compile(
    r"estimat|expect|\bdue\b|limit|deadline|plan|schedul|promis|requir|birth|updat|modif|expir"
    r"|valid|delet|cancel|load|sync|预计|计划|截止|更新"
)


def date_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind in DATED or column.role == "time"]


def has_happened(column_name: str) -> bool:
    """Whether it dates an event, unlike an estimate, a deadline or a row's own bookkeeping."""
    return not _NOT_A_STEP.search(spoken(column_name))


def dates_called(scope: Scope) -> Callable[[Sequence[str]], list[Field]]:
    """Returns a search for dates by some words of their names.

    A table's name alone means the date of its rows.
    """
    known = [
        (table, column, _stems((table.path[-1], *table.synonyms)), _stems([name]))
        for table in tables_of(scope)
        for column in date_columns(table)
        for name in (column.name, *column.synonyms)
    ]

    def find(said: Sequence[str]) -> list[Field]:
        stems = _stems(word for word in said if word != "to")
        if not stems or "to" in (said[0], said[-1]):
            return []
        # "Sent to depot" is one date, but in "ticket to closed" the table is a step of its own.
        before_to = _stems(said[: said.index("to")]) if "to" in said else set()
        if before_to and any(before_to <= of_table for _, _, of_table, _ in known):
            return []
        found = [
            Field(table=table.name, name=column.name)
            for table, column, of_table, own in known
            if (column.name == table.time if stems <= of_table else stems <= own | of_table)
        ]
        return narrowed(list(dict.fromkeys(found)), lambda field: has_happened(field.name))

    return find


def date_name(wording: Wording, field: Field, among: Iterable[Field] = ()) -> str:
    """Returns the date's name without its table's, if that tells it from the others."""

    def short(each: Field) -> str:
        table = wording.table(wording.definitions.home(each))
        kept = [word for word in wording.field(each).split() if _stems([word]) - _stems([table])]
        return " ".join(kept) or table

    fields = {field, *among}
    is_clear = len(set(map(short, fields))) == len(fields)
    return short(field) if is_clear else wording.field(field, in_full=True)


def _stems(names: Iterable[str]) -> set[str]:
    words = (word for name in names for word in name_words(name) if word not in _DATE_WORDS)
    stems = (re.sub(r"(?<=\w{3})(?:ed|ing|al|ment|ies|y|es|e|s)$", "", word) for word in words)
    return {re.sub(r"(\w)\1$", r"\1", stem) for stem in stems}
