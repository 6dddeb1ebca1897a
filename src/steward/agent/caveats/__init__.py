"""What the catalog says must be left out of an answer, or said beside it."""
