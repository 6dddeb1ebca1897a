"""Questions about the catalog itself: where something is, and what can be asked."""
