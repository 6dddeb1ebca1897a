"""Dashboards: made and changed by chat, kept as a spec, and run as whoever views them."""
