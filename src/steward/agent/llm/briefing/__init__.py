"""What a model is told before it starts: only what the asker may see, within a token budget."""
