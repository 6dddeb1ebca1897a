"""Keeps the parts of a formula at one moment, and about the same entities."""
