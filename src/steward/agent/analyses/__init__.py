"""Fixed workflows for questions that take more than one query.

Each is a package with `phrasings.yaml` (regular expressions for the questions that ask for it),
its own reply files, and `answer.py`, which is imported only when a phrasing matches.
"""
