"""Exports the catalog as an Apache Ossie model."""
