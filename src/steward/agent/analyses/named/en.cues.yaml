saved_query: saved query, saved report
run: run, open
