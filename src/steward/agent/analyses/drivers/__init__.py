"""Finds what a metric varies with, where no formula says so."""
