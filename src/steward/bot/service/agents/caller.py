"""Who calls: a person, through a program."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from steward.audit.entry import Entry

SURFACES = ("mcp", "api")
LONGEST_CLIENT = 200  # a client id may be a URL


@dataclass(frozen=True)
class Caller:
    person: str
    surface: str
    client: str
    operator: str = ""  # who ran `steward mcp`, or made the token at the command line
    # It is `steward mcp`, whose operator holds the warehouse's credentials: no limit would bind.
    is_local: bool = False
    today: date | None = None

    def entry(self, kind: str, **facts: Any) -> Entry:
        return Entry(kind, self.person, self.surface, self.operator, client=self.client, **facts)

    def refusal(self, rule: str, reason: str, answer_id: str = "") -> Entry:
        return self.entry("refusal", decision="deny", rule=rule, reason=reason, answer_id=answer_id)


def client_name(way: str, name: str) -> str:
    """Returns a client as the audit log names it, such as `stdio:my-editor`."""
    plain = re.sub(r"[^\x21-\x7e]+", "-", name[:LONGEST_CLIENT])
    return f"{way}:{plain or 'unknown'}"
