"""Digests and alerts. This package reads, keeps and answers them; the service fires them."""
