warning_recounted: "Warning: a join repeats rows, so the count may take one thing several times."
warning_other_ids: "Warning: the query matches {left} with {right}, which the catalog has as ids of different things."
warning_unmatched_join: "Warning: the query matches {left} with {right}, but few or none of their values are the same."
warning_untried_join: "Warning: the query matches {left} with {right}. The catalog has no such join, and I could not try it on the data."
warning_no_condition: "Warning: the query pairs every row of {table} with every other row."
warning_no_such_value: "Warning: the query tests for {name} “{value}”, which no row has."
warning_own_number: "Warning: the query calculates with {number}, which is not from the data. Check that it is what you meant."
not_the_metric: "This is not {metric} as the catalog defines it: the query does not keep to the rows that the metric counts."
withheld: "I am not showing the query's result, because {reasons}."
withheld_unreadable: I could not check it
withheld_no_table: it reads no table
withheld_invented: it uses a number that is neither in the data nor in your question
withheld_masked: it calculates with a column that is masked for you
withheld_hidden_rows: it would count rows that are hidden from you as none
withheld_fan_out: a join repeats the rows that it adds up or averages
withheld_equal_values: it takes different rows with an equal value only once
withheld_missing_filter: it leaves out a condition that belongs to the metric
withheld_unknown_value: it tests for a value that, so spelt, is in no row that you can see
withheld_clock: it counts dates from the warehouse's clock, which is not today here
withheld_last_day: it leaves out most of the last day
warning_summed_level: "Warning: the query may add up a level, such as a balance, over several dates. I could not try that on the data."
warning_timed: "Warning: the query works out {metric} by itself, and I could not check that it takes the dates and the rows that the catalog defines."
withheld_summed_level: it adds up a level, such as a balance, over several dates
warning_any_version: "Warning: {table} has several versions of a row, and this query does not take the one that held at each row's date."
withheld_kept_rows: it counts rows that may not belong in a figure, such as deleted or test ones
warning_kept_rows: "Warning: the query also counts {rows}."
