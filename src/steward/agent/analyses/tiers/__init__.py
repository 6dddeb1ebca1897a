"""Tiers by recency, frequency and monetary value (RFM), and any metric for each tier."""
