"""Row conditions: parsed once, resolved against the catalog, then bound to a subject's values."""
