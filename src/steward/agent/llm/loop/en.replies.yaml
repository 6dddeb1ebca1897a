attempt: Writing and checking a query (attempt {number})…
cancelled_by_you: Cancelled.
out_of_budget: I ran out of the time or tokens allowed for one question. Ask for less at once, or have `model.budget` raised.
which_reading: I found several readings, and they give different results. Which do you mean?
one_reading: I found one reading, but could not confirm it. Should I run it?
reading: "{label}: {sql}"
step_voted: "{votes} of {attempts} separate attempts gave these values."
step_chosen: You chose this reading.
step_sent_back: "Attempt {attempt} was sent back by a check: {check}."
in_scope: "This is {scope}."
reading_model_sql: "SQL that a model wrote: {about}"
confirm: "Before I change anything, please confirm: {tasks}."
confirm_yes: Yes, do it
sql_in_task: A task can hold only the SQL of the last answer. Ask for that result first.
attempts_disagree: My attempts gave different results, so I will show none. Try asking more precisely.
model_failed: "I could not answer that. {why}"
why_no_task: The model's reading did not fit what I can run on this data.
why_no_sql: The model's SQL did not run.
why_no_command: Nothing can be saved or changed from here. Send it as a message of your own.
why_bad_reply: "The model could not be used: {problem}."
why_out_of_steps: The model reached no answer within its steps. Try asking for less at once.
why_unfit_text: The model's reply held a figure or a link that no result bears out.
why_gave_up: The model found no way to answer it from the data that you can see.
part_done: One part of your message is done.
nothing_stored: Nothing was saved, scheduled or changed.
nothing_kept: Nothing was remembered for later answers.
reading_by_documents: a question about the documents
