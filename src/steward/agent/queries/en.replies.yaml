mandatory_applied: "The catalog limits {table} to rows where {condition}."
mandatory_left_out: "Warning: the catalog limits {table} to rows where {condition}. Your SQL ran as written."
mandatory_hidden: "The catalog limits {table} by data that you may not see, and without that limit the figure would be wrong. Ask an admin."
mandatory_broken: "The catalog limits which rows of {table} count, but its condition no longer fits the table, so the figure would be wrong. Ask an admin to run steward catalog check."
mandatory_missed: "The catalog limits which rows of {table} count, and I could not apply that to this query."
table_avoid: "When not to use {table}: {text}"
pitfall: "Take care with {name}: {text}"
step_version: Used version {version} of the catalog.
hidden_dates: "Your access to {table} is limited by date, and may not cover these periods alike. Hidden days would count as none, so the change would be wrong. Compare periods that you see in full."
