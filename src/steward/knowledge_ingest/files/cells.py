"""SQL over one staged cell."""

from steward.knowledge_ingest.files.stage import NATIVE, literal

# What exports write for "no value". They count as such only among numbers, dates and booleans:
# in a column of text, NA may be Namibia.
MISSING = frozenset(
    r"na n/a n.a. nan nat null none nil \n - -- – — ? . inf -inf +inf infinity -infinity #n/a "
    r"#div/0! #value! #ref! #name? #num! #null!".split()
)
_MISSING_SQL = ", ".join(map(literal, sorted(MISSING)))
_BLANKS = " \t\r\n\u3000\u200b\ufeff"


def cleaned(column: str) -> str:
    """Without what nobody sees: padding, NULs, no-break spaces and decomposed accents."""
    spaced = f"regexp_replace({column}, '[\\x{{a0}}\\x{{202f}}\\x{{2009}}]', ' ', 'g')"
    trimmed = f"trim(replace(nfc_normalize({spaced}), chr(0), ''), {literal(_BLANKS)})"
    # Most cells need none of it, and this test is several times cheaper.
    plain = f"strlen({column}) = length({column}) AND {column} >= '!' AND {column}[-1] >= '!'"
    return f"CASE WHEN {plain} THEN {column} ELSE nullif({trimmed}, '') END"


def is_missing(cell: str) -> str:
    return f"lower({cell}) IN ({_MISSING_SQL})"


def as_text(cell: str) -> str:
    return f"ltrim({cell}, {literal(NATIVE)})"


def matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {literal(pattern)})"
