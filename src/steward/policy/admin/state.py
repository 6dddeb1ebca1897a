"""A whole policy and directory in memory, active or not, for questions about everyone."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from steward.catalog.snapshot import Snapshot
from steward.policy.definitions import Definitions, Key, policy_entries
from steward.policy.file import PolicyFile
from steward.policy.resolver import Clock, Resolver, utc_now
from steward.policy.subjects import Subject


class PolicyState:
    def __init__(
        self,
        policy: PolicyFile,
        people: Mapping[Key, str],
        catalog: Snapshot,
        clock: Clock = utc_now,
    ) -> None:
        self.policy = policy
        self.catalog = catalog
        self.now = clock()
        entries = {**dict(policy_entries(policy)), **people}
        self.resolver = Resolver(Definitions(entries.get, 0), catalog, lambda: self.now)
        self._ids = [*policy.users, *sorted(key for _, key in people)]

    def subjects(self) -> Iterator[Subject]:
        """Each person and channel once."""
        return iter(self._subjects)

    @cached_property
    def _subjects(self) -> list[Subject]:
        people = filter(None, map(self.resolver.person, self._ids))
        channels = filter(None, map(self.resolver.channel, self.policy.channels))
        return [*{person.id: person for person in people}.values(), *channels]
