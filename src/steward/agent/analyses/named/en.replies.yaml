is_saved_query: This is from the saved query “{name}”.
