"""What one person may ask about: their access, their view of the catalog, and today."""
