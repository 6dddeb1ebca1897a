invalid_table: I know no table called “{name}”.
invalid_column: I know no column called “{name}”.
invalid_dimension: I know no dimension called “{name}”.
invalid_metric: I know no metric called “{name}”.
invalid_join: I know no join called “{name}”.
invalid_nearest: " The nearest is {names}."
invalid_measure: "A measure has one of these: metric, function with of, or rows_of."
invalid_unit: "I cannot show {name} in that unit. Only lengths of time, masses and the like take one. Money is converted by the catalog's exchange rates."
invalid_not_number: "{name} does not hold numbers, so I cannot add it up or compare it by size."
invalid_not_text: "{name} does not hold text. Give its value without quotes."
invalid_date_filter: "{name} is a date. Limit it with period and dated_by, not with a filter."
invalid_zone: “{zone}” is no time zone. Give one such as Europe/Paris.
invalid_rows_or_measures: A query has measures or rows_of, not both.
invalid_ranking: The ranking does not fit the query. Its limit is at least 1, and it needs groups to rank, and what it ranks by and within among the query's parts.
invalid_value_count: The number of values for the test “{test}” must be {count}.
invalid_no_value: No row that you can see has “{value}” as its {name}.
invalid_empty: A query needs measures, groups or rows_of.
invalid_fiscal: A query's fiscal is for a quarter or year grain. For a fiscal period, put fiscal in the period.
invalid_span: "The count of a length of time must be from 1 to {limit}."
two_periods: I cannot tell how “{first}” and “{second}” go together. Name one period, such as “Q1 2025” or “April to May”, or put “vs” between two.
period_links: vs|to
own_conditions: One question has one set of conditions for all its figures. Please ask for each figure separately.
excluded_what: I cannot tell whether the later condition describes what is left out, or what is kept. To keep only the rows that meet it, put it first, or after a comma.
added_how: I cannot tell how to add that to the last question. Please ask the whole question, with all that it should include or leave out.
own_period: That may need two dates, “{name}” and another, and a question goes by one. Please ask with only one of the two.
counted_when: Which {name} shall I count?
counted_within: those whose “{date}” is in that period
counted_by_end: all up to the end of that period
