"""The saved queries of the catalog, which are asked by their names."""
