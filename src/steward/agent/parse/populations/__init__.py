"""Words that name a set of entities: a metric that counts them, or a limit on their totals."""
