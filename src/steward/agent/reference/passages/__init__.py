"""What the documents say, quoted and cited, with no model."""
