"""Numbers as people write them: 1,234.5 and 1.234,5, (12) and 12-, $12 and 12 kg."""

from steward.catalog.units import currency_codes
from steward.knowledge_ingest.files.cells import matches
from steward.knowledge_ingest.files.spelling import DecimalMark
from steward.knowledge_ingest.files.stage import NATIVE, literal

MAX_EXACT_DECIMALS = 4
MAX_EXACT_DIGITS = 18

_NOT_AMOUNTS = {"PHP", "RON", "COP", "TRY"}  # PHP 8 is a language, and RON 95 a fuel
_CODES = "|".join(code for code in currency_codes() if code not in _NOT_AMOUNTS)
_SIGN = r"(?:US |[A-Z]{0,2})\p{Sc}"
_UNIT = rf"\b(?:{_CODES}) *|{_SIGN} *| *(?:%|\p{{Sc}})|(?: +[A-Za-zµ°²³]{{1,4}}|元)$"
_ACCOUNTING_ZERO = rf"(?:{_SIGN} *|(?:{_CODES}) +)[-–—]|[-–—] +\p{{Sc}}"
_WIDE, _NARROW = "０１２３４５６７８９．，－−–’", "0123456789.,---'"
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_WRITTEN = {
    # The second grouping is India's: 12,34,567.
    DecimalMark.POINT: r"(?:\d+|[1-9]\d{0,2}(?:[, ']\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?:\.\d*)?|\.\d+",
    DecimalMark.COMMA: r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?",
}
# Codes, whose spelling matters: leading zeros, a phone's +, or too long for an integer.
CODE = rf"0\d[\d ]*|\+\d[\d ]{{7,}}|{NATIVE}?\d{{{MAX_EXACT_DIGITS + 1},}}"
# 12E3 is as often a part or a seat. Programs write 1.2E4, 1.2E+04 or 1e3.
BARE_EXPONENT = r"\d+E\d+|(?:\d\d+|0)e\d+"
ANY_EXPONENT = r"\d+[eE]-?\d+"


def plain_number(cell: str, mark: DecimalMark) -> str:
    """The cell as SQL spells a number, or NULL if it is not one with this decimal mark."""
    bare = f"regexp_replace(translate({cell}, '{_WIDE}', {literal(_NARROW)}), '{_UNIT}', '')"
    signed = rf"regexp_replace({bare}, '^\((.+)\)$|^(.+)-$', '-\1\2')"
    digits = f"replace(replace({signed}, ' ', ''), '''', '')"
    if mark is DecimalMark.POINT:
        ready, plain = r"-?\d+(?:\.\d+)?", f"replace({digits}, ',', '')"
    else:
        ready, plain = r"-?\d+", f"replace(replace({digits}, '.', ''), ',', '.')"
    written = matches(signed, f"[-+]?(?:{_WRITTEN[mark]}){_EXPONENT}")
    return (
        f"CASE WHEN {matches(cell, ready)} THEN {cell} "
        f"WHEN {matches(cell, _ACCOUNTING_ZERO)} THEN '0' "
        f"WHEN starts_with({cell}, '{NATIVE}') THEN {cell}[2:] WHEN {written} THEN {plain} END"
    )


def unit_of(cell: str) -> str:
    return f"nullif(trim(regexp_extract({cell}, '{_UNIT}')), '')"


def decimals_of(number: str) -> str:
    """How many places a plain number needs after the point."""
    fraction = rf"rtrim(regexp_extract({number}, '\.(\d+)', 1), '0')"
    exponent = f"coalesce(try_cast(regexp_extract({number}, '[eE](.+)', 1) AS INTEGER), 0)"
    return f"greatest(length({fraction}) - {exponent}, 0)"


def number_type(decimals: int, largest: float) -> str:
    """Exact where it can be, so that sums of money come out to the cent."""
    if decimals == 0 and largest < 10**MAX_EXACT_DIGITS:
        return "BIGINT"
    # The headroom is for products, which keep the width of their factors.
    if decimals <= MAX_EXACT_DECIMALS and largest < 10 ** (MAX_EXACT_DIGITS - 2 * decimals - 2):
        return f"DECIMAL({MAX_EXACT_DIGITS}, {decimals})"
    return "DOUBLE"
