"""The questions that got no answer: their causes, their fixes, and the late answers."""
