"""People, their groups and their attributes, from a directory export or a warehouse table."""
