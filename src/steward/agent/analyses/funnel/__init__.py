"""How many went on from each step to the next, in order and in time."""
