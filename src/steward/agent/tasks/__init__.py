"""What a person can ask for, as typed values, and the answer that they get."""
