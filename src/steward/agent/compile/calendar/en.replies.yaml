calendar_day_of_week: weekday
calendar_day_type: day type
calendar_hour_of_day: hour of day
calendar_day_of_month: day of month
calendar_week_of_year: ISO week
calendar_month_of_year: month of year
calendar_quarter_of_year: quarter of year
calendar_weekday: Weekday
calendar_weekend: Weekend
calendar_values: "{name} runs from {first} to {last}."
calendar_by: "The {name} is that of {dates}, in {zone} time."
calendar_together: Each {name} takes together all of its dates, so one that occurs more often has more rows.
calendar_no_average: Each {name} takes together many dates, so an average of them would mislead. Ask for the total by {name}, or for the daily average by {name}.
calendar_no_share: The daily averages for each {name} are over different days, so they add up to no total and have no share of one. Ask for the share of the total by {name}.
calendar_no_hour: These dates have no time of day, so they have no hour.
calendar_not_here: I can use the {name} only to split or limit a figure, or to limit a list of rows.
calendar_not_a_flow: "{name} is not a total of each day's own rows, so its dates cannot be put together by {part}. Ask for it by day, week or month."
empty_periods_filled: Each {unit} with no rows counts as {value} for {name}.
empty_periods_beyond: The rows of {table} that you can see run from {first} to {last}. Any {unit} outside that is unknown, not zero, and is not counted.
empty_periods_left_out: Any {unit} with no rows to show is left out. That does not mean it was zero.
dates_ahead: "{name} has dates that lie ahead, so the period is the whole of {period}, with any days still to come."
dates_ahead_cut: "{name} has dates that lie ahead, which are left out here. Ask for it alone to include them."
number_as_date: The rows of {table} are dated by a number, and the catalog does not say how to read it, so I cannot place them in time. A steward can set the column's stored_as, such as yyyymmdd or epoch_seconds.
