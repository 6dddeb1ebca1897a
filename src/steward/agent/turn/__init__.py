"""One turn of a conversation: from a message or a task to an audited answer."""
