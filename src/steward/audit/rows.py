"""How an entry is laid out in rows, and read back."""

import json
import secrets
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from steward.audit.chain import AuditKey, text_digest
from steward.audit.entry import Entry
from steward.core.errors import StewardError

INDEXED = ("kind", "subject", "channel", "decision", "answer_id")
PERSONAL = ("question", "proposed_sql", "executed_sql", "note")
# The client is stored first, so that `facts_opening` can find it without reading JSON in SQL.
FACTS = (
    "client",
    *(each.name for each in fields(Entry) if each.name not in ("client", *INDEXED, *PERSONAL)),
)

MAX_INDEXED_CHARACTERS = 500  # Postgres limits the size of an index entry
MAX_NAME_CHARACTERS = 200

Read = tuple[str, str, str]  # qualifier, table, column


@dataclass(frozen=True, kw_only=True)
class Record(Entry):
    """An entry as the log holds it."""

    id: int
    recorded_at: datetime
    hash: str
    erased_by: int | None  # the erasure record, once the personal text is gone


def row_of(entry: Entry) -> dict[str, Any]:
    """The columns that do not depend on the record's place in the chain."""
    row: dict[str, Any] = {name: indexable(str(getattr(entry, name))) for name in INDEXED}
    row["facts"] = _to_json(entry, FACTS)
    row["text"] = row["salt"] = None
    row["text_digest"] = ""
    if any(getattr(entry, name) for name in PERSONAL):
        row["text"], row["salt"] = _to_json(entry, PERSONAL), secrets.token_hex(16)
        row["text_digest"] = text_digest(row["salt"], row["text"])
    return row


def chained(row: Mapping[str, Any], record_id: int, link: str, key: AuditKey) -> dict[str, Any]:
    """The whole row, at its place in the chain."""
    whole = {**row, "id": record_id, "recorded_at": timestamp(datetime.now(UTC)), "key_id": key.id}
    return whole | {"hash": key.record_hash(link, whole)}


def facts_opening(client: str) -> str:
    """Returns what the stored facts of this client's records begin with."""
    return _to_json(Entry("", "", client=client), ["client"]).removesuffix("}")


def read_rows(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {"record_id": record["id"], "qualifier": schema, "table_name": table, "column_name": column}
        for schema, table, column in reads_of(record["facts"])
    ]


def reads_of(facts: str) -> set[Read]:
    """The rows of the search index for a record's stored facts."""
    found = set()
    for table, columns in json.loads(facts).get("reads", {}).items():
        qualifier, _, name = search_name(table).rpartition(".")
        found |= {(qualifier, name, search_name(column)) for column in ("", *columns)}
    return found


def record_of(row: Mapping[str, Any]) -> Record:
    try:
        return Record(
            **{name: row[name] for name in (*INDEXED, "id", "hash", "erased_by")},
            **json.loads(row["facts"]),
            **json.loads(row["text"] or "{}"),
            recorded_at=datetime.fromisoformat(row["recorded_at"]),
        )
    except (TypeError, ValueError) as error:
        raise StewardError(
            f"Audit record {row['id']} cannot be read. Run `steward audit verify`."
        ) from error


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds")


def indexable(text: str) -> str:
    return _storable(text[:MAX_INDEXED_CHARACTERS]).replace("\0", "\ufffd")


def search_name(name: str) -> str:
    return indexable(name.lower()[-MAX_NAME_CHARACTERS:])


def _to_json(entry: Entry, names: Iterable[str]) -> str:
    present = {name: value for name in names if (value := getattr(entry, name)) or value == 0}
    return _storable(json.dumps(present, ensure_ascii=False, separators=(",", ":"), default=_plain))


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return sorted(value) if isinstance(value, Set) else str(value)


def _storable(text: str) -> str:
    """Undecodable bytes in a command's arguments must not stop a refusal from being recorded."""
    return text.encode(errors="replace").decode()
