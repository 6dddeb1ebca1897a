"""Text to a tree and back, and the lists of what a tree may hold."""
