"""Finds the table behind each name, by scope. Changes nothing."""
