"""A sample company: generated data, a catalog, a policy for three people, and golden questions."""

from steward.bot.demo.build import build_demo

__all__ = ["build_demo"]
