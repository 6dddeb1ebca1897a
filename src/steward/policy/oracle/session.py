"""Compares a project's replies with copies built from its own warehouse."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack

from steward.catalog import model
from steward.policy.gateway import Gateway
from steward.policy.oracle.inputs import TooLarge, people, read_table
from steward.policy.oracle.reference.copies import Copier
from steward.policy.oracle.reference.engines import DuckDb, Engine, Postgres, Rejected
from steward.policy.oracle.reference.rules import Grant, Person
from steward.policy.oracle.reference.tables import Table
from steward.policy.oracle.verdict import Outcome, Reply, Verdict, judge
from steward.policy.store import PolicyStore


class Oracle(ExitStack):
    """Copies are held in memory, or in new databases on the Postgres server at `scratch_url`."""

    def __init__(
        self,
        gateway: Gateway,
        policies: PolicyStore,
        scrub: Callable[[str], str],
        mask_key: bytes,
        ids: Sequence[str],
        operator: str,
        scratch_url: str | None,
    ) -> None:
        super().__init__()
        self._gateway, self._scrub, self._operator = gateway, scrub, operator
        self._mask_key, self._scratch_url = mask_key, scratch_url
        self._dialect = policies.catalogs.dialect
        self._listed = policies.catalogs.current().tables()
        self._people = people(policies, ids)
        self._read: dict[str, Table] = {}
        self._engines: list[Engine] = []

    def compare(self, sql: str, person: str, reply: Reply) -> tuple[str, str]:
        """How the reply differs from the copy's, or why they could not be compared."""
        if self._dialect not in ("duckdb", "postgres"):
            return "", "copies are built only on DuckDB and Postgres"
        if self._dialect == "postgres" and not self._scratch_url:
            return "", "on Postgres that needs a server to build it on, given with --scratch URL"
        try:
            verdict = self._judge(sql, self._people[person], reply)
        except TooLarge as error:
            return "", str(error)
        except Rejected:
            return "", "a column's type or a condition's function exists only in the warehouse"
        if verdict.outcome is Outcome.UNDETERMINED:
            return "", "the query has more than one right result"
        return verdict.detail if verdict.outcome is Outcome.DIFFERENT else "", ""

    def _judge(self, sql: str, person: Person, reply: Reply) -> Verdict:
        asked = self._mentioned_in([sql])
        grants = _with_parents(grant for table in asked for grant in person.grants_on(table))
        followed = {join.one for grant in grants for join in grant.route}
        needed = asked + self._mentioned_in(grant.condition for grant in grants)
        needed += [self._rows_of(table) for table in self._listed if table.name in followed]
        while len(self._engines) < 2:
            self._engines.append(self.enter_context(self._engine()))
        full, copy = self._engines
        copier = Copier(
            full, list({table.name: table for table in needed}.values()), self._mask_key
        )
        copy.hold([held for table in asked if (held := copier.copy_of(table, person))])
        return judge(sql, reply, copy, self._scrub)

    def _mentioned_in(self, texts: Iterable[str]) -> list[Table]:
        """By plain search, so that the choice of tables owes nothing to the guard's parser."""
        text = " ".join(texts).replace('""', '"').lower()
        return [self._rows_of(table) for table in self._listed if table.path[-1].lower() in text]

    def _rows_of(self, table: model.Table) -> Table:
        if table.name not in self._read:
            self._read[table.name] = read_table(self._gateway, table, self._operator)
        return self._read[table.name]

    def _engine(self) -> Engine:
        if self._dialect == "postgres" and self._scratch_url:
            return Postgres(self._scratch_url)
        return DuckDb(self._listed[0].path[0] if self._listed else "memory")


def _with_parents(grants: Iterable[Grant]) -> list[Grant]:
    return [found for grant in grants for found in (grant, *_with_parents(grant.parents))]
