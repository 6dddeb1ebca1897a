mandatory_applied: "The catalog limits {table} to rows where {condition}."
mandatory_left_out: "Warning: the catalog limits {table} to rows where {condition}. Your SQL ran as written."
mandatory_column: "This reads {table}.{column}, by which the catalog leaves rows of {table} out of every figure. A zero does not mean that there are no such rows."
mandatory_hidden: "The catalog limits {table} by data that you may not see, and without that limit the figure would be wrong. Ask an admin."
mandatory_broken: "The catalog limits which rows of {table} count, but its condition no longer fits the table, so the figure would be wrong. Ask an admin to run steward catalog check."
mandatory_missed: "The catalog limits which rows of {table} count, and I could not apply that to this query."
table_avoid: "When not to use {table}: {text}"
pitfall: "Take care with {name}: {text}"
step_version: Used version {version} of the catalog.
hidden_dates: "Your access to {table} is limited by date, and may not cover these periods alike. Hidden days would count as none, so the change would be wrong. Compare periods that you see in full."
not_a_date: "{name} is not a date, so I cannot date rows by it."
date_has_no_change: "{name} is a date, so I cannot work out by how much it changed."
mandatory_carried: "That limit on {parent} also leaves out the rows of {table} that belong to the others."
both_or_either: "One row can have several values of {field}, so “and” may mean both or either. Write “or” for either, or split by {field}."
totals_no_metric: "Your access covers the catalog's metrics, and {name} is not one. Ask for a metric, or ask an admin to define it."
totals_single_people: "Your access covers totals, and {name} picks out single people. Ask without it."
totals_single_rows: "Your access covers totals, and a filter on {name} picks out single rows. Ask without it."
masks: "These are masked for you: {names}. Counts and filters use the masked values too."
policy_small_groups: Groups with fewer than {size} rows of {table}, if there are any, are left out.
policy_hidden_columns: Columns of {table} that are hidden from you are left out.
policy_free_text: Personal data in free text is replaced by its type, such as <EMAIL>.
policy_first_rows: Only the first {count} rows are shown. Add a filter or a total.
mask_in_some: "{shown}, in some rows"
mask_domain: only the domain
mask_last4: only the last four characters
mask_year: only the year
mask_hash: replaced by a code
mask_redact: not shown
mask_nullify: not shown
mask_hidden: not shown
