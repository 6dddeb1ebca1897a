"""Why a metric changed: its factors, its segments, and whether the data is all there."""
