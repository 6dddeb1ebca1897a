listing_found: This is what the catalog has on it.
listing_nothing: Nothing that you may see matches. Try other words, or call describe with no name for an outline.
listing_outline: This is an outline of the data that you may see. A large catalog has more, which search finds.
listing_unknown: No metric, dimension, table or column that you may see has that name. Call search to find the name.
listing_cut: "{count} more entries did not fit. Use narrower words."
listing_some: These match some of the words. The others are the name of nothing that you may see.
