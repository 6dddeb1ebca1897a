investigate: >-
  investigate, investigation of, investigation into, do an investigation of, deep dive,
  deep dive into, deep dive on, do a deep dive, do a deep dive into, do a deep dive on,
  deep analysis, deep analysis of, do a deep analysis of, run a deep analysis of,
  in-depth analysis of, dig deeper, dig deeper into, dig into, look into why, write a report on,
  report on why, analyze why, analyse why
advice: >-
  what should we do, and what should we do, so what should we do, what should i do,
  and what should i do, what can we do, and what can we do, what should we do about it,
  and what should we do about it, what can we do about it, and what can we do about it,
  what should we do next, and what to do, and what to do about it, what are the next steps,
  what do you recommend, and what do you recommend, what do you suggest, how can we fix it,
  and how can we fix it, how do we fix it, and how do we fix it
# Replies to a plan. The numbers are those of its two options.
run: 1, yes, y, yep, yeah, sure, ok, okay, run, run it, go, go ahead, start, approve, approved, proceed, do it, looks good
run_plan: run the plan, approve the plan
cancel: 2, no, stop, never mind, cancel, cancel it
cancel_plan: cancel the plan
remove: skip, drop, remove, without
add: add, restore, also, also check, also look at
step: step, steps
