import re


def holds(text, figure):
    """Whether the figure occurs by itself, and not by chance inside a random id or a time."""
    return bool(re.search(rf"(?<![0-9a-f.]){figure}(?![0-9a-f])", text))
