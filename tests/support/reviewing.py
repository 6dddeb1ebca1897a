"""The hotel chain with people who have duties, for the audit, knowledge and quality pages."""

import shutil
from contextlib import contextmanager
from html import unescape

import yaml

from tests.support import hotels
from tests.support.console import Console

MARKUP = "<img src=x onerror=alert(1)>"


@contextmanager
def office(hotel_root, folder):
    """`second` sees everything, `north` one region, and `auditor` and `keeper` no data."""
    root = shutil.copytree(hotel_root, folder / "project")
    policy = yaml.safe_load(hotels.POLICY)
    for person in ("second", "north", "desk"):
        policy["users"][person]["duties"] = ["steward"]
    policy["users"]["auditor"] = {"duties": ["reviewer"]}
    policy["users"]["keeper"] = {"duties": ["admin", "steward"], "aliases": ["slack:U1"]}
    (root / "policy.yaml").write_text(yaml.safe_dump(policy))
    with hotels.Chat(root) as chat:
        console = Console(chat.project)
        console.ask = chat
        yield console


def text_of(response, status=200):
    """Every page that a test reads is also checked for markup that got through."""
    assert response.status_code == status, response.text
    assert "<img src=x" not in response.text
    return unescape(response.text)
