"""Golden questions, and how an answer to one is graded."""
