journey_who: Whom should I follow over time?
journey_nobody: I found no id that recurs in dated rows, so there is nobody to follow over time. An admin can name one under `entities` in the catalog.
journey_no_entity: There is no entity “{name}” in the data you can see.
journey_no_event: There is no event “{name}” in the data you can see.
journey_not_a_date: "{name} is not a date, so it cannot be a step."
journey_no_rows: "{name} is a formula, which has no rows of its own. Name one of its parts."
journey_one_split: I can split this only one way. Please ask for one part at a time.
journey_can_use: " I can use {names}."
journey_totals_only: You may see {table} only as totals, and this analysis has to follow single people or things through its rows.
journey_too_many: That gives over {limit} rows. Name a shorter period, or split by something with fewer values.
journey_told_apart: "The {who} are told apart by {column}; rows without it or without a date are left out."
journey_few: "Groups of fewer than {count} are in the table, but their rates are too unsteady to single out."
journey_extremes: "By {split}, it is highest for {high} ({high_rate}) and lowest for {low} ({low_rate})."
journey_chart_cut: "{title} ({shown} of {total})"
journey_thin: The rows thin out after {day}, so the data looks incomplete from then on.
