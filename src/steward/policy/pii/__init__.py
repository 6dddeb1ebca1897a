"""Finding personal data in columns, free text and questions, with Presidio and no network."""

from steward.policy.pii.scanner import PiiScanner

__all__ = ["PiiScanner"]
