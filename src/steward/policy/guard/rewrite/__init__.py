"""Puts a filtered, masked subquery in the place of each table."""
