"""Documents in answers: finding and citing passages, their rules, and the model's tool."""
