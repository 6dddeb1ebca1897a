"""The rules that Steward gives Casbin, as a policy file that any Casbin can load."""

from collections.abc import Iterator

from steward.policy import casbin_rules
from steward.policy.admin.state import PolicyState
from steward.policy.holdings import current, links_of


def casbin_policy(state: PolicyState) -> str:
    """As of now: what has expired, and whoever has left, is not in it."""
    roles = [state.resolver.definitions.role(name) for name in state.policy.roles]
    links = casbin_rules.inheritance_links(roles)
    links += [link for subject in state.subjects() for link in links_of(subject, state.now)]
    lines = [("p", *rule) for rule in _rules(state)] + [("g", *link) for link in links]
    return "".join(f"{', '.join(line)}\n" for line in dict.fromkeys(lines))


def _rules(state: PolicyState) -> Iterator[casbin_rules.Rule]:
    for name, role in state.policy.roles.items():
        for position, grant in enumerate(role.grants, start=1):
            for table in grant.tables if current(grant.expires, state.now) else ():
                yield casbin_rules.grant_rule(name, position, table, state.catalog)
                # A pattern cannot leave one table out, so here it takes a deny.
                held = (s for s in state.stand_ins if not s.column and s.is_held_from(name, grant))
                yield from (casbin_rules.stand_in_rule(name, stand_in) for stand_in in held)
        for position, deny in enumerate(role.deny, start=1):
            for table in deny.tables:
                yield from casbin_rules.deny_rules(name, position, table, deny)
        for stand_in in state.stand_ins:
            if stand_in.is_denied_to(name):
                yield casbin_rules.stand_in_rule(name, stand_in)
        if role.download:
            yield casbin_rules.permission_rule(name, "download")
        if role.agents:
            yield casbin_rules.permission_rule(name, "agents")
