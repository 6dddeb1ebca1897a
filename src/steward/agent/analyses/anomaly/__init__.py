"""Finds the days, weeks or months on which a metric was unusual."""
