"""Windows and averages that a question lays over a metric."""
