"""Signing in and out, and API tokens."""

from steward.bot.console.account import signin
from steward.bot.console.site import Section

SECTION = Section("Account", [signin.router])
