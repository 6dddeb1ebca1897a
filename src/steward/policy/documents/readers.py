"""The entries of an access list, and which of them admit a subject."""

import re
from collections.abc import Iterable, Iterator

from steward.catalog.documents import documents_in
from steward.core.errors import ConfigError
from steward.policy.access import Access
from steward.policy.definitions import Definitions, group_key
from steward.policy.holdings import Holding
from steward.policy.subjects import Subject, find_person

EVERYONE = "everyone"
KINDS = ("user", "role", "group", "channel")
_ROWS_ALIAS = re.compile(r"document_([0-9]{1,9})_rows", re.IGNORECASE)


def readers_of(subject: Subject, holdings: Iterable[Holding]) -> Iterator[str]:
    """A channel has to be listed itself: its roles speak only of tables."""
    if subject.kind == "system":
        return
    yield from (EVERYONE, f"{subject.kind}:{subject.id}")
    if subject.kind == "user":
        yield from (f"group:{seat.group}" for seat in subject.seats if seat.group)
        # A metrics-only role inherits in order to narrow, and a document cannot be narrowed.
        whole = (h.role for h in holdings if not h.min_group_size or h.role.entry.metrics_only)
        yield from (f"role:{role.name}" for role in whole)


def reads_all(access: Access, sources: Iterable[str]) -> bool:
    """Whether they may read every document among these sources."""
    return documents_in(sources) <= access.documents


def checked_reader(written: str, known: Definitions) -> str:
    """As it is stored. The kind may be left out where only one has that name."""
    written = written.strip()
    if written.lower() == EVERYONE:
        return EVERYONE
    kind, _, name = written.partition(":")
    tried = [(kind, name)] if kind in KINDS else [(each, written) for each in KINDS]
    found = [f"{kind}:{id_}" for kind, name in tried if (id_ := _named(kind, name, known))]
    if len(found) > 1:
        raise ConfigError(f"'{written}' could be {' or '.join(found)}. Write which.")
    if not found:
        raise ConfigError(
            f"The policy does not know '{written}'. Add it there first, or write user:ID, "
            f"role:NAME, group:NAME, channel:slack:ID or {EVERYONE}."
        )
    return found[0]


def rows_alias(document: int) -> str:
    """What the rows that were copied from a document are called in SQL."""
    return f"document_{document}_rows"


def document_of_rows(alias: str) -> int | None:
    return int(found[1]) if (found := _ROWS_ALIAS.fullmatch(alias)) else None


def names_rows(sql: str) -> bool:
    return any(document_of_rows(word) is not None for word in re.findall(r"\w+", sql))


def _named(kind: str, name: str, known: Definitions) -> str | None:
    if kind == "user":
        person = find_person(known, name)
        return person.id if person else None
    key = group_key(name) if kind == "group" else name
    return key if known.read((kind, key)) else None
