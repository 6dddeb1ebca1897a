"""Metrics that read beyond a period's own rows: windows, averages, offsets, firsts, conversions."""
