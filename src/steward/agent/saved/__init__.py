"""Work that outlives a thread: dashboards, digests, alerts and recipes."""
