"""Who may see what. Admins change it, and reviewers read it. No page here shows any data."""

from steward.bot.console.policy import (
    api,
    decisions,
    editing,
    entries,
    following,
    history,
    matrix,
    pii,
    requests,
)
from steward.bot.console.site import Section

_PARTS = (matrix, entries, following, editing, history, requests, pii, decisions, api)

SECTION = Section(
    "Policy",
    [part.router for part in _PARTS],
    {
        "/policy": "Who sees what",
        "/policy/people": "People",
        "/policy/roles": "Roles",
        "/policy/follows": "Row rules",
        "/policy/pii": "Personal data",
        "/policy/decisions": "To decide",
        "/policy/requests": "Requests",
        "/policy/history": "History",
    },
)
