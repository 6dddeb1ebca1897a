"""A second, plain implementation of what a policy means: row by row, with no SQL parser.

It shares no code with the guard or with the resolution of access, so a fault in either shows
as a difference. An import contract keeps it that way.
"""
