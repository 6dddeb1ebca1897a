"""Steward, a governed data analyst. Every module is internal; the commands are the interface."""
