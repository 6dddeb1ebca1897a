"""Reads SQL that others wrote: view definitions, pipeline code and query history."""
