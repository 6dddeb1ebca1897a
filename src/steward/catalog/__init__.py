"""What the data means: tables, joins, metrics, dimensions and their values."""
