"""Loads data files into the project's own DuckDB file."""
