"""Joins that are more than equal keys: to versions of a row, and to several rows."""
