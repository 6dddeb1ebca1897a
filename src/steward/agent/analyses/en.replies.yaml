analysis_cannot_use: This analysis cannot use {parts}. Please leave that out, or ask for it separately.
