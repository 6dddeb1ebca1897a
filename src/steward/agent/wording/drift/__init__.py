"""Words for what no longer holds in the data."""
