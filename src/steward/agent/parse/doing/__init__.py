"""Questions about what "we" did."""
