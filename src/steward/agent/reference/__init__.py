"""Answers about the data itself: definitions, what exists, and what documents say."""
