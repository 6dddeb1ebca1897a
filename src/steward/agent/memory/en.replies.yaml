correction_once: I changed this answer only, since that cannot be kept as a rule.
correction_partly_once: The rest of the change is for this answer only.
correction_not_kept: I changed this answer only, and remember nothing.
correction_personal: I changed this answer only, since I do not keep personal data in memory.
correction_same: That gives the same answer as before, so I changed nothing.
correction_no_effect: It does not apply to the last answer.
correction_not_redone: I could not answer the last question with it.
correction_of_what: Say which metric should count those rows.
correction_empty: A correction needs the corrected task, or filters.
correction_widens: A correction can leave rows out of a metric. To count more rows, forget the memory that leaves them out, or have the catalog's definition changed.
correction_combination: A rule can leave out the rows that meet one condition, or each of a list. It cannot leave out only those that meet several at once, or those of one period.
correction_alternatives: A rule cannot keep the rows that meet either of two different conditions. Say which rows it should leave out.
correction_which_rows: I cannot tell which rows “{words}” means.
correction_or_complaint: I cannot tell whether that is the fault or the rule. Say what it should do, as in “it should leave out …”.
correction_offers: Say “{once}” if I should not remember this, or “{everyone}” to put it before the data team.
correction_offer_once: just this once
correction_offer_everyone: propose for everyone
correction_undone: That was for this thread only, and I have forgotten it.
correction_restored: What it replaced applies again.
correction_proposed: I put it before the data team (memory {ids}). It applies to nobody else until they approve it.
correction_none: There is no new memory of yours here to change. An older one can be forgotten from your list of memories.
correction_rerun: I saved nothing, since this repeats someone else's message.
correction_note_guides: I changed this answer, and kept your words as a note. It guides the model, but is not a rule.
correction_note_idle: I saved that as a note for the model and the data team. It changes nothing in the answer.
definition_unsaid: “{name}” is not a word that you used.
definition_bad_name: A name has at most {limit} words, and cannot be ordinary words or numbers alone.
reading_correction: "correction: {change}"
reading_correction_rows: only rows where {conditions}
verified_task_own: This reuses a reading that you confirmed (memory {id}).
verified_task_shared: This reuses an approved reading (memory {id}).
shared_rule_closed: "An approved rule limits {name} by data that is not open to you. Without it, the figure would not be the one that others get. An admin can widen your access."
