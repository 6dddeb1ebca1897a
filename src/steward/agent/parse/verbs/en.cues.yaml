# Verbs by which something ends. A date whose name has one of these may say when.
ending: >-
  canceled, cancelled, churned, closed, ended, expired, terminated, finished, completed, resolved,
  stopped, deactivated, discontinued, lapsed, lost, won, left, resigned, retired, deleted
# Words in a date's name.
end_dates: end, ends, close, closing, expiry, expiration, termination, finish, stop, until, exit
start_dates: start, started, begin, began, opened, hired, hire, joined, signup, activated, since
change_dates: updated, changed, modified, status
# "Who report to Ann" names the join that one of these words names.
reporting: report, reports, reporting
superior: manager, supervisor, boss, reports to
