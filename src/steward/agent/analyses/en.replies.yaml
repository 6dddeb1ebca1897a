analysis_cannot_use: This analysis cannot use {parts}. Please leave that out, or ask for it separately.

analysis_unfit_kind: "{name} {kind}, and this analysis works on single rows. You can ask for {name} by a dimension, or why it changed."
analysis_kind_level: "rests on a level, whose dates do not add up"
analysis_kind_active: "counts rows that last from one date to another"
analysis_kind_window: "covers a window of earlier days"
analysis_kind_average: "is an average over periods"
analysis_kind_offset: "takes a figure from an earlier time"
analysis_kind_first: "counts only first occurrences"
analysis_kind_conversion: "depends on what follows each row"
analysis_kind_among: "is limited to those whom another metric counts"

analysis_set_needs_period: "That group of entities differs from period to period. Give it a period of its own, or leave the period out."
not_for_agents: An agent can read data and give feedback on an answer. To save, schedule or delete something, the person has to ask Steward in chat or in the console.
agent_sql_unsound: The statement ran, but a check found that its figures may be wrong. Repair it as the warnings say before you report them.
agent_sql_false_zero: The result is withheld. It is zero or empty, and the statement asks about rows that the catalog may have left out, so that could be false.
