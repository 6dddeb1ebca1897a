"""What later steps need to know of a column's sample, which is not kept."""

import re
from collections.abc import Sequence
from statistics import fmean

PROSE_WORDS, PROSE_CHARACTERS = 7, 80  # on average


def is_wordy(texts: Sequence[str]) -> bool:
    return bool(texts) and (
        fmean(len(text.split()) for text in texts) > PROSE_WORDS
        or fmean(map(len, texts)) > PROSE_CHARACTERS
    )


def shape_of(texts: Sequence[str]) -> str:
    """The pattern of text ids, such as `AB-9`; empty for values that could match by chance."""
    shapes = {
        f"hex{len(text)}" if re.fullmatch(r"[0-9a-fA-F-]{16,}", text) else re.sub(r"\d+", "9", text)
        for text in texts
    }
    shape = shapes.pop() if len(shapes) == 1 else ""
    return shape if re.search(r"\d", shape) and re.search(r"[^\W\d]", shape) else ""
