# These stand beside a date.
end_of: >-
  as of, as at, as of the end of, as at the end of, as of end of, at the end of, at end of, end of,
  the end of, at the close of, at close of, by the end of, by end of
start_of: >-
  at the start of, at start of, start of, the start of, at the beginning of, at beginning of,
  beginning of, the beginning of, as of the start of, as of the beginning of, going into
week_end: week-end, end-of-week
month_end: month-end, month end, at month-end, at month end, end-of-month, end of month
quarter_end: quarter-end, quarter end, at quarter-end, at quarter end, end-of-quarter, end of quarter
year_end: year-end, year end, at year-end, at year end, end-of-year, end of year
now: >-
  now, right now, as of now, as of right now, current, currently, at the moment, at present,
  presently, latest, most recent
last: closing, ending
first: opening, starting, beginning
average: average, avg, mean, average daily, daily average, on average
highest: highest, maximum, max, largest
peak: peak, record, all-time high, highest ever
lowest: lowest, minimum, min, smallest
sum: >-
  summed over dates, summed over all dates, summed across dates, summed over time, sum over dates,
  added up over dates, added up over time, add up the dates, summed over snapshots
# These mean the running one.
week_start: at the start of the week, at the beginning of the week
month_start: at the start of the month, at the beginning of the month
quarter_start: at the start of the quarter, at the beginning of the quarter
year_start: at the start of the year, at the beginning of the year
