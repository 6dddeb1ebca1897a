"""SQL for the calendar: the parts of a date, time zones, and periods that have no rows."""
