"""New tables and columns that may hold restricted data under another name."""
