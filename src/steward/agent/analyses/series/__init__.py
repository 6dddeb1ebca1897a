"""What the statistical analyses share: reading their questions, and a metric over time."""
