"""Words about ratios and growth."""
