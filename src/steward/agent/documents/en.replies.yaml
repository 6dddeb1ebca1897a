prose_comma: ", "
prose_page: p. {page}
prose_passage: "“{text}”\n— {citation}"
prose_closest: No document that you may read defines “{topic}”. This is the closest passage.
prose_also: "{citation} also defines it: “{text}”"
prose_nothing: No document that you may read has a passage that fits “{topic}”. Try other words, or ask an admin to add the document.
prose_step: Searched the documents that you may read, and quoted the passage as it stands.
prose_offer: Show what the documents say
prose_look_up: search the documents for {text}
prose_rule: "From {citation}: “{quote}” Approved as: {lesson}."
prose_rule_waits: "{citation} says: “{quote}” That is not applied here, since nobody has approved it (memory {id})."
prose_shown: The model was shown {citation}.
prose_by_model: A model wrote this answer. Its quotes were checked against the documents; read them before you rely on it.
prose_copied: A model copied {count} row(s) from {citation}. Each value is in the text, but rows may be missing.
