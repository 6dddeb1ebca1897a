"""What a policy compiles to. Only Casbin's built-in functions are used, so any port can load it."""

from collections.abc import Iterable, Iterator
from threading import Lock
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from steward.catalog.snapshot import Snapshot
from steward.policy.definitions import IndexedRole
from steward.policy.file import Deny
from steward.policy.patterns import is_pattern, name_regex, pattern_regex
from steward.policy.stand_ins.model import StandIn

MODEL = """\
[request_definition]
r = sub, act, table, column, via

[policy_definition]
p = sub, act, table, column, source, eft

[role_definition]
g = _, _

[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))

[matchers]
m = r.act == p.act && (r.via == "*" || r.via == p.source || p.eft == "deny") \
&& g(r.sub, p.sub) && regexMatch(r.table, p.table) && regexMatch(r.column, p.column)
"""
# Casbin follows 9 links and silently drops the rest, denies too. Two lead to the first role.
MAX_INHERITANCE = 7

ANY_GRANT = "*"
WHOLE_TABLE = ""  # as a request's column
_ANYTHING = ".*"

# Casbin parses its matcher with `ast` at each call, which is not thread-safe in Python 3.11.
_ENFORCING = Lock()

Link = tuple[str, str]


class Rule(NamedTuple):
    sub: str
    act: str
    table: str
    column: str
    source: str  # the grant or deny in the policy, which holds any row condition and masks
    eft: str


def node(kind: str, name: str) -> str:
    """A user, group, channel or role. The kind keeps a user from being taken for a role."""
    return f"{kind}:{quote(name, safe='@:+')}"


def source(role: str, section: str, position: int) -> str:
    return f"{quote(role, safe='')}/{section}/{position}"


def in_words(rule_source: str) -> str:
    role, section, position = rule_source.split("/")
    return f"role {unquote(role)}, {section.removesuffix('s')} {position}"


def grant_rule(role: str, position: int, table: str, catalog: Snapshot) -> Rule:
    if is_pattern(table):
        regex = pattern_regex(table)
    else:  # one table, even where two differ only in letter case
        found = catalog.table(table)
        regex = f"^{name_regex(found.name if found else table)}$"
    via = source(role, "grants", position)
    return Rule(node("role", role), "read", regex, _ANYTHING, via, "allow")


def deny_rules(role: str, position: int, table: str, deny: Deny) -> Iterator[Rule]:
    via = source(role, "deny", position)
    for column in [f"(?i)^{name_regex(name)}$" for name in deny.columns] or [_ANYTHING]:
        yield Rule(node("role", role), "read", pattern_regex(table), column, via, "deny")


def stand_in_rule(role: str, stand_in: StandIn) -> Rule:
    """Denies a stand-in to a role that is denied its origin."""
    column = f"(?i)^{name_regex(stand_in.column.name)}$" if stand_in.column else _ANYTHING
    table = f"(?i)^{name_regex(stand_in.table)}$"
    return Rule(node("role", role), "read", table, column, source(role, "stand_in", 1), "deny")


def permission_rule(role: str, action: Literal["download", "agents"]) -> Rule:
    """Allows the role an action that is about no table."""
    return Rule(node("role", role), action, _ANYTHING, _ANYTHING, source(role, action, 1), "allow")


def inheritance_links(roles: Iterable[IndexedRole]) -> list[Link]:
    return [
        (node("role", r.name), node("role", parent)) for r in roles for parent in r.entry.inherits
    ]


class Decider:
    """A Casbin enforcer over some rules. `enforce` scans them all, so it is given few."""

    def __init__(self, rules: Iterable[Rule], links: Iterable[Link]) -> None:
        from casbin import Model
        from casbin.core_enforcer import CoreEnforcer

        model = Model()
        model.load_model_from_text(MODEL)
        # Not `add_policy`, which searches all the rules for a duplicate each time.
        model["p"]["p"].policy = [list(rule) for rule in rules]
        model["g"]["g"].policy = [list(link) for link in links]
        self._enforcer = CoreEnforcer(model)
        self._enforcer.build_role_links()

    def allows(
        self,
        subject: str,
        act: str,
        table: str = "",
        column: str = WHOLE_TABLE,
        via: str = ANY_GRANT,
    ) -> bool:
        with _ENFORCING:
            return bool(self._enforcer.enforce(subject, act, table, column, via))

    def denying(self, subject: str, table: str, column: str) -> Rule | None:
        with _ENFORCING:
            _, rule = self._enforcer.enforce_ex(subject, "read", table, column, ANY_GRANT)
        return Rule(*rule) if rule and rule[-1] == "deny" else None
