"""Checks of a model's SQL against the catalog and the data. Findings go back to it for repair.

They look for wrong answers. Access is the gateway's job alone.
"""
