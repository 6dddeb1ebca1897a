"""Drafts a catalog with a steward: a few questions, then proposals in batches."""
