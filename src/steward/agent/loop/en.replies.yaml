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
doubt_empty: The query's conditions may be too narrow.
step_sent_back: "Attempt {attempt} was sent back by a check: {check}."
