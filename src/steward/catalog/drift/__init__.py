"""What the catalog's definitions take to be true of the data, and whether it still is."""
