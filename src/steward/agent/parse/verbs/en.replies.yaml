verb_which_date: "Which date says when they were “{verb}”?"
verb_has_no_date: "No date in {table} says when they were “{verb}”. Shall I go by {date}?"
verb_dated_by: "“{verb}” is taken to have happened on {date}."
verb_not_dated: "The period goes by {date}, and not by when they were “{verb}”."
