"""Answers the name of a definition that an import skipped with the reason."""
