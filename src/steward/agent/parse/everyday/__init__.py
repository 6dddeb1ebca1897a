"""Everyday questions whose plainest reading is not the one that people mean."""
