absent_row: row
absent_match: matching row
absent_own: "{row} that you may see"
absent_rows: "For {day}, {table} has no {row} where {conditions}; the last one is of {last}."
absent_groups: "For {day}, {table} has no {row} for {names}."
absent_some: "For {day}, {table} has no {row} for some groups that had one before."
absent_since: "{name} (last row: {last})"
absent_others: others
absent_blank: the empty group
absent_meaning: "Either there is none any more, or it was not recorded."
absent_fall: "Such a fall to nothing was not counted: either there is none any more, or it was not recorded."
