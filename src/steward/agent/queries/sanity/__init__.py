"""Checks that an answer is plausible, and that the data under it is all there."""
