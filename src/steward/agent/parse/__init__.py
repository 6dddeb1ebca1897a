"""From the words of a question to an intent, by the catalog's vocabulary."""
