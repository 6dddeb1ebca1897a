"""Puts names, values and notices into the asker's language."""
