"""From an intent to SQL that cannot count a row twice."""
