"""From a result to a sentence, a table, a chart and notices."""
