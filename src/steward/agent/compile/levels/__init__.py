"""Compiles levels: figures that stand at a value on each date, and do not add up over dates."""
