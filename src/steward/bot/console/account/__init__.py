"""Signing in and out, and API tokens."""

from steward.bot.console.account import openapi, signin, tokens
from steward.bot.console.site import Section

SECTION = Section("API", [signin.router, tokens.router, openapi.router], {"/tokens": "Tokens"})
