"""A metric as a figure of each row or each unit, which drivers and A/B tests need."""
