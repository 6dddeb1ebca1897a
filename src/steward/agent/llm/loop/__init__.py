"""For what no intent can express: a model chooses tools, and code checks each step."""
