"""Figures by group and period, or a list of rows: the task that others build on."""
