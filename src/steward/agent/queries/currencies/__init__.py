"""Keeps amounts in different currencies from being added, ranked or compared."""
