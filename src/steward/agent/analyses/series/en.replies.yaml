series_days: days
series_weeks: weeks
series_months: months
series_quarters: quarters
series_years: years
series_which_measure: I analyse one figure at a time. Which one?
series_which_group: I analyse one series at a time. Which {name}, or all together?
series_total: All together
series_no_rows: I found no history of {name} in the matching rows that you can see, so there is nothing to learn from.
series_suppressed: Your role does not see small groups, which hides too much of the history of {name}. Try longer periods, such as “by month”.
series_too_large: That has more rows than a result may hold. Choose a shorter period or a longer step, such as “by week”.
series_missing: "The data looks incomplete from {start} on: those days have far fewer rows than usual, or none."
series_missing_notice: "Warning: the data looks incomplete from {start} on. Check that it has loaded before acting on these figures."
series_zero: A {unit} with no rows counts as zero.
series_unknown: "Left out for having no value: {count} of the {units}."
series_actual: actual

series_starts_afresh: "{name} starts afresh each {unit}, so one value says little about the next. Ask this of the metric that it adds up."

series_other_date: "{name} is a level, and by {field} it has only today's figures, not a history. Ask without that date."
