"""A whole policy and directory in memory, active or not, for questions about everyone."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from steward.catalog.snapshot import Snapshot
from steward.policy.definitions import HELD, STAND_INS, Definitions, Key, policy_entries
from steward.policy.file import PolicyFile
from steward.policy.resolver import Clock, Resolver, utc_now
from steward.policy.stand_ins.holds import with_later_holds
from steward.policy.stand_ins.model import StandIn
from steward.policy.subjects import Subject


class PolicyState:
    def __init__(
        self,
        policy: PolicyFile,
        people: Mapping[Key, str],
        catalog: Snapshot,
        clock: Clock = utc_now,
        stand_ins: Iterable[StandIn] = (),
    ) -> None:
        self.policy = policy
        self.catalog = catalog
        self.now = clock()
        reviewed = policy.reviewed_at
        self.stand_ins = [  # those not yet decided, held as they would be under this policy
            with_later_holds(stand_in, policy, self.now)
            for stand_in in stand_ins
            if not stand_in.is_decided(reviewed)
        ]
        held = STAND_INS.dump_json([each for each in self.stand_ins if each.holds]).decode()
        entries = {**dict(policy_entries(policy)), **people, HELD: held}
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
