"""Forecasts a metric by whichever model did best on its past."""
