"""Date columns as things that happened: `approved_at` is the step "approval"."""

import re
from collections.abc import Callable, Iterable, Sequence

from steward.agent.analyses.entity_events.activity import Activity
from steward.agent.analyses.entity_events.phrase import Mention, Phrase, pattern
from steward.agent.analyses.entity_events.subjects import tables_of
from steward.agent.compile.blocks import Rows
from steward.agent.compile.clock import DATED
from steward.agent.parse.fields import narrowed
from steward.agent.scope.scope import Scope
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import Column, Table
from steward.catalog.words import name_words, spoken, value_key


def date_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.kind in DATED or column.role == "time"]


def has_happened(name: str) -> bool:
    """Unlike an estimate, a deadline or a row's own bookkeeping."""
    return not pattern("not_a_step").search(spoken(name))


def dates_called(scope: Scope) -> Callable[[Sequence[str]], list[Field]]:
    """Finds a date by some words of its name. A table's name alone means the date of its rows."""
    known = [
        (table, column, _stems((table.path[-1], *table.synonyms)), _stems([name]))
        for table in tables_of(scope)
        for column in date_columns(table)
        for name in (column.name, *column.synonyms)
    ]

    def find(said: Sequence[str]) -> list[Field]:
        stems = _stems(word for word in said if word != "to")  # "sent to depot"
        if not stems or "to" in (said[0], said[-1]) or _splits_at_to(said, known):
            return []
        found = [
            Field(table=table.name, name=column.name)
            for table, column, of_table, own in known
            if (column.name == table.time if stems <= of_table else stems <= own | of_table)
        ]
        return narrowed(list(dict.fromkeys(found)), lambda field: has_happened(field.name))

    return find


def pick_date(
    wording: Wording, phrase: Phrase, said: Mention[Field], among: Sequence[Field]
) -> Field:
    text = phrase.typed[said.start : said.end]
    is_spread = len({field.table for field in among}) > 1
    options = {wording.field(field, in_full=is_spread): field for field in among}
    return wording.choices.pick(f"step:{value_key(text)}", wording.say("which", text=text), options)


def date_steps(wording: Wording, fields: Sequence[Field]) -> list[Activity]:
    """Named without the words that they all might have, if that still tells them apart."""

    def short(field: Field) -> str:
        table, name = wording.table(field.table), wording.field(field)
        kept = [word for word in name.split() if not _stems([word]) <= _stems([table])]
        return " ".join(kept) or table

    is_clear = len(set(map(short, fields))) == len(set(fields))
    return [
        Activity(
            short(field) if is_clear else wording.field(field, in_full=True),
            Rows(field.table, None, wording.definitions.dimension(field).sql, (), (), None),
        )
        for field in fields
    ]


def _splits_at_to(
    said: Sequence[str], known: list[tuple[Table, Column, set[str], set[str]]]
) -> bool:
    """In "ticket to closed", the table's name is a step of its own."""
    before = _stems(said[: said.index("to")]) if "to" in said else None
    return bool(before) and any(before and before <= of_table for _, _, of_table, _ in known)


def _stems(names: Iterable[str]) -> set[str]:
    words = (word for name in names for word in name_words(name))
    kept = (word for word in words if not pattern("date_words").search(word))
    stems = (re.sub(r"(?<=\w{3})(?:ed|ing|al|ment|ies|y|es|e|s)$", "", word) for word in kept)
    return {re.sub(r"(\w)\1$", r"\1", stem) for stem in stems}
