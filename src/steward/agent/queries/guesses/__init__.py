"""Keeps what ingest only guessed from becoming a figure unsaid: it is stated, or asked."""
