"""Who may see what. Admins change it, and reviewers read it. No page here shows any data."""

from steward.bot.console.policy import (
    api,
    decisions,
    editing,
    entries,
    history,
    matrix,
    pii,
    requests,
)
from steward.bot.console.site import Section

SECTION = Section(
    "Policy",
    [part.router for part in (matrix, entries, editing, history, requests, pii, decisions, api)],
    {
        "/policy": "Who sees what",
        "/policy/people": "People",
        "/policy/roles": "Roles",
        "/policy/pii": "Personal data",
        "/policy/decisions": "To decide",
        "/policy/requests": "Requests",
        "/policy/history": "History",
    },
)
