"""The append-only, verifiable log."""
