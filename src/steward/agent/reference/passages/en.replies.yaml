passages_reading: what the documents say about “{words}”
