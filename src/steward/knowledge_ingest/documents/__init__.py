"""Files, chat history and recordings to passages that can be cited."""
