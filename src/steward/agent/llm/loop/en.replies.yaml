attempt: Writing and checking a query (attempt {number})…
cancelled_by_you: Cancelled.
out_of_budget: I ran out of the time or tokens allowed for one question. Ask for less at once, or have `model.budget` raised.
prose_in_scope: "{prose} This is {scope}."
which_reading: I found several readings, and they give different results. Which do you mean?
one_reading: I found one reading, but could not confirm it. Should I run it?
reading: "{label}: {sql}"
step_voted: "{votes} of {attempts} separate attempts gave these values."
step_chosen: You chose this reading.
doubt_unknown_join: "Warning: the query joins tables in a way that the catalog does not know."
doubt_idle_join: "Warning: the query joins a table that it does not otherwise use, which can drop or repeat rows."
doubt_window: "Warning: the query does not end where your period does."
doubt_dropped: "Warning: a value or number in your question is not in the query."
doubt_unread: "Warning: the query does not use a column that your question names."
doubt_bound: "Warning: the query compares with a number in another way than your question does."
doubt_negation: "Warning: your question leaves something out, and the query does not."
doubt_extreme: "Warning: your question asks for a highest or a lowest, and the query picks none."
doubt_recounted: "Warning: a join may make the query count one thing several times."
doubt_exclusion: "Warning: the query keeps whatever has at least one other row, even if it also has what you left out."
doubt_empty: The query's conditions may be too narrow.
step_sent_back: "Attempt {attempt} was sent back by a check: {check}."
