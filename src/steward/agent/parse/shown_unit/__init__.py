"""The unit in which a question wants its figure, as in "duration in hours"."""
