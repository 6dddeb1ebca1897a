"""Signs the records of a lost key anew, so that any later change to them is still found.

Nothing can show that they were unchanged before that, and `verify` says so.
"""

from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa

from steward.audit.chain import AuditKey
from steward.audit.search import PAGE_SIZE
from steward.audit.tables import countersignatures, head, records


def unverifiable(key_ids: Collection[str]) -> sa.ColumnElement[bool]:
    """Matches the records that none of these keys has signed or countersigned."""
    countersigned = sa.exists().where(
        countersignatures.c.record_id == records.c.id, countersignatures.c.key_id.in_(key_ids)
    )
    return records.c.key_id.not_in(key_ids) & ~countersigned


def countersign(connection: sa.Connection, key: AuditKey, previous: Collection[AuditKey]) -> int:
    """Sign each record that no known key verifies. Returns how many there were.

    The caller holds the log's lock.
    """
    keys = {each.id: each for each in (key, *previous)}
    query = sa.select(records).where(unverifiable(keys)).order_by(records.c.id).limit(PAGE_SIZE)
    count = last_id = 0
    while page := connection.execute(query.where(records.c.id > last_id)).mappings().all():
        _sign(connection, [(dict(row), key) for row in page])
        ids = {row["id"] for row in page}
        # The next record's hash covers a link that only the lost key can compute.
        following = sa.select(records).where(
            records.c.id.in_({id_ + 1 for id_ in ids} - ids), records.c.key_id.in_(keys)
        )
        rows = connection.execute(following).mappings().all()
        _sign(connection, [(dict(row), keys[row["key_id"]]) for row in rows])
        count, last_id = count + len(page), page[-1]["id"]
        relink = head.update().where(head.c.last_id == last_id)
        connection.execute(relink.values(link=key.link_after(page[-1]["hash"])))
    _reseal_erasures(connection, key, keys)
    return count


def linking_key_id(connection: sa.Connection, record_id: int, key_id: str) -> str:
    """The key of the link after a record: the one that countersigned it, or else its own."""
    signer = sa.select(countersignatures.c.key_id).filter_by(record_id=record_id)
    return connection.scalar(signer) or key_id


def _sign(connection: sa.Connection, signers: list[tuple[Mapping[str, Any], AuditKey]]) -> None:
    if not signers:
        return
    rows = [
        {"record_id": row["id"], "key_id": key.id, "signature": key.countersignature(row)}
        for row, key in signers
    ]
    signed_before = countersignatures.c.record_id.in_([row["record_id"] for row in rows])
    connection.execute(countersignatures.delete().where(signed_before))
    connection.execute(countersignatures.insert(), rows)


def _reseal_erasures(connection: sa.Connection, key: AuditKey, key_ids: Collection[str]) -> None:
    sealed_by_known_key = [records.c.erasure_seal.startswith(f"{id_}:") for id_ in key_ids]
    query = sa.select(records.c.id, records.c.hash, records.c.erased_by).where(
        records.c.erasure_seal.is_not(None), ~sa.or_(*sealed_by_known_key)
    )
    for row in connection.execute(query).all():
        seal = key.erasure_seal(row.hash, row.erased_by)
        connection.execute(records.update().filter_by(id=row.id).values(erasure_seal=seal))
