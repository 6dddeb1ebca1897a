keywords_only: I matched by keywords alone, as no embedding model is at hand for this question.
explore_found: "For “{topic}”, the closest tables that you can see:"
explore_alike: "No table that you can see names “{topic}”. These are the closest in meaning:"
explore_none: I found nothing on “{topic}” in the data that you can see.
explore_all: "The tables that you can see:"
explore_most_used: "You can see many tables. Ask “which table has …?” to find one. These come first by use:"
explore_table: "- {name}"
explore_about: ": {text}"
explore_columns: " (columns: {names})"
explore_behind: " (behind the metric {names})"
explore_holds: " (holds that value in {names})"
explore_avoid: "  When not to use it: {text}"
explore_ask: "On “{topic}”, you can ask about {metrics}."
explore_split: "You can split and filter by {dimensions}."
explore_tables: "Tables: {names}."
explore_book: "{name}: {text}"
explore_experts: "People to ask: {names}."
explore_recipes: "Saved recipes: {names}."
explore_areas: "For one area, ask “what can I ask about …?”: {names}."
help_metrics: "You can ask about {metrics}."
which_of_many: "Many tables may fit those words. Do you mean {table}? If not, name the table with its schema."
explore_reading_tables: the tables
explore_reading_questions: what you can ask
explore_reading_on: "{name} on “{topic}”"
