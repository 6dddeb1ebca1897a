"""Works out the figures of a question in plain Python, as the manual defines them.

It is the compiler's second opinion, so it imports nothing from Steward and writes no SQL. It takes
one period at a time and loops over the rows, however slow that is.
"""
