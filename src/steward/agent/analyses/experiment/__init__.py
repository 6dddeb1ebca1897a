"""Reads an A/B test: its effects, whether its split is sound, and what it could detect."""
