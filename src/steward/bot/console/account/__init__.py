"""Signing in and out, sessions, and API tokens."""

from steward.bot.console.account import openapi, sessions, signin, tokens
from steward.bot.console.site import Section

SECTION = Section(
    "Sign-in",
    [signin.router, sessions.router, tokens.router, openapi.router],
    {"/policy/sessions": "Sessions", "/tokens": "Tokens"},
)
