"""Signs that a column refers to a key: names, descriptions, SQL and values."""
