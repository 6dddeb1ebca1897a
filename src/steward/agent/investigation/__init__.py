"""A planned investigation of a change, which the person approves, and its report."""
