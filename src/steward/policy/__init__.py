"""Who may see what, and the gateway that enforces it."""
