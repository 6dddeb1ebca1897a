"""Learns keys, joins, column roles and values from a warehouse, through the gateway."""
