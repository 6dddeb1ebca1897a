flow_as_of: "The figure for {name} builds up over a period, and does not stand at a date. Which do you mean?"
flow_until: "everything up to {day}"
flow_within: "only {period}"
level_and_flow: "Some of that stands at a date and some builds up over a period. Ask for it in a period, such as “in March”: a level is then taken at the period's end."
