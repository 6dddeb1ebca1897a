"""What the catalog says a word means, where a table comes from, and how a metric changed."""
