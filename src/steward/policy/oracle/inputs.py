"""What the reference needs from a running project, as plain values."""

from collections.abc import Sequence
from datetime import UTC, datetime

from steward.catalog import model
from steward.catalog.store import CatalogStore
from steward.core.errors import StewardError
from steward.policy.file import parse_policy
from steward.policy.gateway import Gateway
from steward.policy.oracle.reference.joins import Join
from steward.policy.oracle.reference.rules import Person, Withheld
from steward.policy.oracle.reference.tables import Column, Table, quote
from steward.policy.request import Request, SystemSubject
from steward.policy.store import PolicyStore

MAX_ROWS = 500_000  # of a table that is copied, in memory


class TooLarge(StewardError):
    pass


def people(policies: PolicyStore, ids: Sequence[str]) -> dict[str, Person]:
    """Only who holds which roles and attributes, and the stand-ins, come from the store."""
    policy = parse_policy(policies.text(), "the active policy").model_dump()
    now = datetime.now(UTC)
    subjects = policies.resolve(lambda resolver: [resolver.person(id_) for id_ in ids])
    follows = any(grant["follows"] for role in policy["roles"].values() for grant in role["grants"])
    joins = _joins_by_version(policies.catalogs) if follows else []
    stand_ins = policies.resolve(lambda resolver: resolver.definitions.stand_ins)
    withheld = [
        Withheld(role, *stand_in.key, hold)
        for in_table in stand_ins.values()
        for stand_in in in_table
        for role, hold in stand_in.holds.items()
    ]
    return {
        id_: Person(
            policy,
            [
                (
                    [m.role for m in seat.memberships if m.expires is None or now < m.expires],
                    seat.attributes,
                )
                for seat in (subject.seats if subject else ())
            ],
            now,
            joins,
            withheld,
        )
        for id_, subject in zip(ids, subjects, strict=True)
    }


def _joins_by_version(catalogs: CatalogStore) -> list[list[Join]]:
    return [
        [
            Join(join.many, join.many_columns, join.one, join.one_columns)
            for table in catalogs.version(past.version).tables()
            for join in table.joins
            if not join.valid
        ]
        for past in catalogs.history()
    ]


def read_table(gateway: Gateway, table: model.Table, operator: str = "") -> Table:
    """All of it, unmasked, through the gateway and so into the audit log."""
    cells = ", ".join(f"CAST({quote(column.name)} AS TEXT) AS c" for column in table.columns)
    request = Request(SystemSubject("eval"), operator=operator, max_rows=MAX_ROWS)
    source = quote(*table.path)
    sample = f"SELECT count(*) FROM (SELECT 1 FROM {source} LIMIT {MAX_ROWS + 1}) AS sample"
    if gateway.run(sample, request).rows[0][0] > MAX_ROWS:
        raise TooLarge(f"{table.name} has more than {MAX_ROWS:,} rows")
    result = gateway.run(f"SELECT {cells} FROM {source}", request)
    columns = tuple(Column(c.name, c.type, c.pii, c.scan_before_tag) for c in table.columns)
    return Table(table.name, table.path, columns, result.rows)
