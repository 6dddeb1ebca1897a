"""What an erasure does with each column of the state database that can hold text.

A test compares these two lists with the live schema, so a new table or column fails it until it
is listed here. An erased column must also be filled by that test, through its real feature.
"""

# By table: the columns that can hold what a person wrote.
ERASED_COLUMNS = {
    "audit_records": ("text",),
    "answers": ("sealed",),
    "turns": ("thread",),
    "chat_events": ("sealed",),
    "help_requests": ("question",),
    "memories": ("topic", "text", "lesson"),
    "memory_reviews": ("sealed",),
    "eval_runs": ("sealed",),
    "recipes": ("name_key", "spec"),
    "dashboards": ("name_key", "spec"),
    "schedules": ("spec",),
    "policy_versions": ("reason",),
    "policy_proposals": ("reason",),
    "console_passes": ("label",),
    "documents": ("title", "rules"),
    "document_passages": ("text", "heading"),
    "search_archives": ("archive",),
    "catalog_written": ("body",),
    "catalog_entries": ("body",),
    "catalog_terms": ("key",),
}

# By table: why its other columns need no erasure of their own, and those columns.
KEPT_COLUMNS = {
    "alembic_version": ("The number of the format.", ("version_num",)),
    "audit_records": (
        "Who read what and when, which the chain covers. Steward words all of it.",
        (
            *("recorded_at", "kind", "subject", "channel", "decision", "answer_id", "facts"),
            *("text_digest", "key_id", "hash", "salt", "erasure_seal"),
        ),
    ),
    "audit_reads": ("The catalog's names.", ("qualifier", "table_name", "column_name")),
    "audit_terms": ("An index of the records' facts, never their text.", ("field", "value", "ids")),
    "audit_countersignatures": ("A signature, and its key's id.", ("key_id", "signature")),
    "key_fingerprints": ("The keys' names and digests.", ("name", "fingerprint")),
    "audit_head": ("A hash.", ("link",)),
    "answers": ("Ids, deleted with the answer.", ("id", "asker")),
    "turns": ("Ids, deleted with the answer.", ("asker", "answer_id")),
    "unanswered": (
        "Ids, a state and a digest of the asker's access, deleted with the answer.",
        ("answer_id", "person", "surface", "state", "tried_under", "followed_by"),
    ),
    "feedback": ("Ids, and the name of a button.", ("answer_id", "person", "signal")),
    "outcomes": ("Ids and a status, for the measures.", ("answer_id", "person", "status")),
    "chat_events": (
        "The platform's ids, which stop a second answer to a redelivery, and a step's name.",
        ("key", "ticket", "lane", "actor", "progress_message"),
    ),
    "help_requests": ("Ids.", ("kind", "person", "answer_id", "channel")),
    "memories": ("Ids, deleted with the memory.", ("owner", "kind", "approved_by")),
    "recipes": (
        "Ids, and the catalog's names and values, deleted with the recipe.",
        ("owner", "status", "reach", "reviewed_by"),
    ),
    "dashboards": ("An id, deleted with the dashboard.", ("owner",)),
    "schedules": ("Ids, deleted with the schedule.", ("owner", "surface")),
    "agent_rows": ("An id, beside a count.", ("person",)),
    "token_cutoffs": ("An id, beside a time.", ("person",)),
    "model_usage": ("A model's name.", ("model",)),
    "pause": ("An id. The reason is in the audit log.", ("author",)),
    "policy_versions": (
        "The policy itself: changing it would change access, or what a review says of the past.",
        ("author", "source", "text"),
    ),
    "policy_proposals": ("A policy that waits for approval.", ("author", "source", "text")),
    "policy_entries": ("The active policy and the directory.", ("kind", "key", "body")),
    "policy_stand_ins": (
        "The catalog's names, and the roles that they are hidden from.",
        ("table_name", "column_name", "body"),
    ),
    "policy_head": ("Digests.", ("digest", "file_digest")),
    "policy_past_people": ("The directory's past ids, groups and attributes.", ("key", "body")),
    "console_passes": (
        "A digest, ids and scopes. The one-time notice is cleared with the rest.",
        ("digest", "kind", "rights", "operator", "person", "alias", "notice"),
    ),
    "documents": (
        "Digests and access lists. A document whose path holds the text is removed whole.",
        ("origin", "digest", "given_access"),
    ),
    "document_passages": (
        "Digests and a link, replaced with the text.",
        ("key", "link", "version"),
    ),
    "document_readers": ("An access list.", ("reader",)),
    "search_archives": ("An index's name and version.", ("source", "stamp")),
    "search_vectors": (
        "Embeddings, which hold no text. Those of erased passages are deleted.",
        ("digest", "model", "source", "vector"),
    ),
    "catalog_versions": (
        "Settings from the catalog's files, and a note that Steward words.",
        ("files_digest", "conventions", "author", "note"),
    ),
    "catalog_written": ("The catalog's names.", ("file", "section", "name", "digest", "tables")),
    "catalog_entries": ("The catalog's names.", ("kind", "name", "lookup")),
    "catalog_terms": ("The catalog's names.", ("kind", "owner", "name")),
    "catalog_files": ("Files' names and digests.", ("name", "digest", "stamp")),
    "catalog_pii_tags": ("Tags, which protect data.", ("table_name", "column_name", "pii")),
    "catalog_values": (
        "The warehouse's values, which `ingest` replaces.",
        ("key", "table_name", "column_name", "value"),
    ),
    "ingest_facts": (
        "What `ingest` found in the warehouse and its code, which the next one replaces.",
        ("kind", "name", "stamp", "digest", "body"),
    ),
}
