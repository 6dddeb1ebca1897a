"""Checks one statement against a person's access, and rewrites it to read only their copy."""

from steward.policy.guard.denial import Denial
from steward.policy.guard.governed import Governed
from steward.policy.guard.pipeline import Guard

__all__ = ["Denial", "Governed", "Guard"]
