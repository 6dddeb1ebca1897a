"""Turns a question into an answer. Knows no chat platform."""
