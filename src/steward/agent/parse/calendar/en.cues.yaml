# Names of the dimensions that every date has.
day_of_week: day of week, day of the week, days of the week, days of week, dow, day name
day_type: day type, type of day
hour_of_day: hour of day, hour of the day, hours of the day, hours of day, time of day
day_of_month: day of month, day of the month, days of the month
week_of_year: week of year, week of the year, week number, iso week, iso weeks, iso week number
month_of_year: month of year, month of the year, months of the year, month name
quarter_of_year: quarter of year, quarter of the year, quarters of the year
# These are names only where a group is expected. Elsewhere an hour is a length of time.
day_of_week_as_group: weekday
hour_of_day_as_group: hour
day_of_week_as_ranked: weekdays
hour_of_day_as_ranked: hours
# These stand for both of its values.
day_type_as_group: weekday or weekend, weekend or weekday, weekday/weekend, weekend/weekday, weekday and weekend, weekend and weekday
# Values. "Monday" alone may be one day, so it is none.
Monday: mondays, a monday
Tuesday: tuesdays, a tuesday
Wednesday: wednesdays, a wednesday
Thursday: thursdays, a thursday
Friday: fridays, a friday
Saturday: saturdays, a saturday
Sunday: sundays, a sunday
Weekday: weekdays, weekday, mondays to fridays
Weekend: weekends, weekend
# After one of these, a value is one weekend, and not all of them.
one_of_them: the, this, that, last, next
