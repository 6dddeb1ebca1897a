"""Numbers with a unit: "over $500", "longer than 5 minutes", "under 2 kg"."""
