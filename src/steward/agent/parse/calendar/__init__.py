"""Words for the parts of a date: "by weekday", "on Mondays"."""
