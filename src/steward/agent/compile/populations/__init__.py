"""Sets of entities that a metric names, and metrics that are taken for each entity."""
