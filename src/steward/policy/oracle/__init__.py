"""Checks the gateway against each person's physical copy of the warehouse."""
