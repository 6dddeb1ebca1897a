"""Verbs that say which date a period is about."""
