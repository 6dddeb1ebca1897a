"""The only code that runs a query: decide, rewrite, audit, run, scan."""

from steward.policy.gateway.gateway import Gateway

__all__ = ["Gateway"]
