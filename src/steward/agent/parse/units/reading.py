"""Joins a number that is compared with something to the unit that is written beside it."""

import re
from functools import cache

from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings, best, is_quantity
from steward.agent.parse.numbers import WORD_END, Number, number_at, one_of
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.tasks.intent import Measure
from steward.catalog.terms import Fit, Term
from steward.catalog.units import UnitOfMeasure, unit_named, unit_words
from steward.catalog.words import fold, identifier_key

CUES = Cues(__file__)
_TESTS = ("gt", "gte", "lt", "lte", "eq", "between")
_LINKS = (*_TESTS, "is", "not", "of", "and", "until", "from")
_SIGN_BEFORE = re.compile(r"(?:[a-z]{0,2}\$|[€£¥￥₹₩])(?= ?$)", re.IGNORECASE)
_DOLLAR = re.compile(r"-?([a-z]{0,2}\$)", re.IGNORECASE)
_DIGITS = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_ARTICLE = re.compile(r"(?P<half>half )?an?(?= [a-z]{3})", re.IGNORECASE)
_A_DAY = 86_400


@cache
def _unit_pattern() -> re.Pattern[str]:
    return re.compile(rf" ?({one_of(unit_words())}){WORD_END}", re.IGNORECASE)


def read_units(tokens: Tokens, text: str, meanings: Meanings) -> None:
    """Makes one token of "5 minutes" in "duration over 5 minutes", whose number has the unit."""
    for token in list(tokens):
        if token not in tokens:
            continue
        if token.kind == "number" and token.number:
            token.number = token.number._replace(unit=_sign(text, token.start))
        for number, end in _quantities_at(text, token):
            if _join(tokens, token, number, end, text, meanings):
                break
    for token in tokens.of_kind("number"):
        _test_for_equality(tokens, token, meanings)


def _test_for_equality(tokens: Tokens, number: Token, meanings: Meanings) -> None:
    """Makes "fee is 300" a test, whose number is converted, and not a value as it is stored."""
    name = tokens.before(number, "is", "not")
    is_open = tokens.after(number).has("gte_after", "lte_after", "until")
    if not number.number or is_open or name.kind != "name" or meanings.metrics(name):
        return
    is_scaled = any(unit.is_scaled for unit in _units_of(name, meanings))
    if is_scaled or (meanings.quantities(name) and not number.number.is_bare):
        equal = Token(number.start, number.start, "", "word", classes=frozenset({"eq"}))
        tokens.insert(tokens.index(number), equal)


def with_written_unit(text: str, start: int, end: int, number: Number) -> tuple[int, Number]:
    """Returns a number that was read from `start` to `end` with its unit, and where that ends."""
    sign = _sign(text, start)
    after = None if sign or number.percent else _unit_pattern().match(text, end)
    # In "below 5 units" the word is what is counted.
    if after and (unit := unit_named(after[1])) and unit.kind not in ("number", "scale"):
        return after.end(), number._replace(unit=after[1].lower())
    return end, number._replace(unit=sign)


def _sign(text: str, start: int) -> str:
    """Returns the currency sign of the number that starts there, or nothing."""
    found = _DOLLAR.match(text, start) or _SIGN_BEFORE.search(text[:start])
    return found[0].lstrip("-").lower() if found else ""


def _quantities_at(text: str, token: Token) -> list[tuple[Number, int]]:
    """Returns each reading with its end. "5m" is five metres as well as five million."""
    numbers = [number_at(text, token.start)]
    if digits := _DIGITS.match(text, token.start):
        bare = number_at(digits[0], 0)
        numbers.append(bare and (token.start + bare[0], bare[1]))
    if article := _ARTICLE.match(text, token.start):
        numbers.append((article.end(), Number(0.5 if article["half"] else 1)))
    found = []
    for end, number in dict.fromkeys(filter(None, numbers)):
        if not number.percent and (unit := _unit_pattern().match(text, end)):
            found.append((number._replace(unit=unit[1].lower()), unit.end()))
    return found


def _join(
    tokens: Tokens, first: Token, number: Number, end: int, text: str, meanings: Meanings
) -> bool:
    """Joins the tokens up to `end`, if they are a quantity that something is tested against."""
    parts = [token for token in tokens if first.start <= token.start < end]
    unit = unit_named(number.unit)
    if unit is None or parts[-1].end != end or unit.kind in ("number", "scale"):
        return False
    comparative = _comparative_before(tokens, first, text)
    before = tokens.before(first)
    is_tested = before.has(*_TESTS, "is", "of") or tokens.after(parts[-1]).has(
        "gte_after", "lte_after"
    )
    is_upper = before.has("and", "until") and tokens.before(before).kind == "number"
    if not (is_tested or is_upper or comparative):
        return False
    start = comparative[1][0] if comparative else first
    name = _tested(tokens, start)
    units = _units_of(name, meanings)
    number, unit = _as_fits(number, unit, units)
    is_million = first.kind == "number" and first.end == end
    is_subject = bool(meanings.subjects(name)) and not (units or name.function)
    is_open = is_subject and unit.is_physical and not before.has("is", "of")
    columns = _columns_in(name, unit, meanings) if is_open else ()
    fits = bool(columns) or any(each.kind == unit.kind for each in units)
    is_name = parts[-1].kind == "name" and meanings.fit(parts[-1]) <= Fit.WHOLE
    if (is_million and not fits) or (is_name and (columns or not fits)):
        return False
    if unit.kind == "time" and unit.size >= _A_DAY and not comparative:
        # "Calls over 7 days" is as likely a period.
        is_period = is_cue("also_a_period", before.text) and not tokens.before(name).has("with")
        is_named = fits and not columns
        if (is_period and not is_named) or not (fits or meanings.quantities(name)):
            return False
    if before.has("is", "of") and not fits:
        return False
    if not (fits or unit.kind == "money" or (meanings.can_measure(name) and not is_subject)):
        return False
    if comparative:
        test, words = comparative
        _replace(tokens, words, text, kind="word", classes=frozenset({test}))
    joined = _replace(tokens, parts, text, kind="number", number=number)
    is_range = tokens.after(joined).has("gte_after", "lte_after") or before.has(*_TESTS)
    if is_range and (link := tokens.after(name)).has("of"):  # "a weight of at least 2 kg"
        tokens.drop(link)
    if columns:
        _name_column(tokens, name, columns, text[first.start : end])
    return True


def _replace(tokens: Tokens, parts: list[Token], text: str, **fields: object) -> Token:
    start, end = parts[0].start, parts[-1].end
    joined = Token(start, end, text[start:end])
    vars(joined).update(fields)
    tokens.insert(tokens.index(parts[0]), joined)
    tokens.drop(*parts)
    return joined


def _comparative_before(tokens: Tokens, number: Token, text: str) -> tuple[str, list[Token]] | None:
    """Returns the test of such words as "longer than", and their tokens."""
    earlier = tokens[: tokens.index(number)]
    for test in ("gt", "lt"):
        for words in (earlier[-size:] for size in (4, 3, 2, 1) if earlier):
            if is_cue(test, text[words[0].start : words[-1].end]):
                return test, words
    return None


def is_cue(name: str, text: str) -> bool:
    return tuple(ATOM.findall(fold(text))) in CUES[name]


def _tested(tokens: Tokens, start: Token) -> Token:
    """Returns the token before the test's own words, which may hold an earlier test."""
    token = tokens.before(start, *_LINKS)
    while token.kind == "number":
        token = tokens.before(token, *_LINKS)
    return token


def _units_of(name: Token, meanings: Meanings) -> list[UnitOfMeasure]:
    definitions = meanings.definitions
    measures = meanings.metrics(name) or [
        Measure(function="max", of=field) for field in best(meanings.quantities(name))
    ]
    columns = (definitions.column(each.of) if each.of else None for each in measures)
    own = (column or definitions.metric(m) for column, m in zip(columns, measures, strict=True))
    return [unit for each in own if (unit := unit_named(each.unit))]


def _as_fits(
    number: Number, unit: UnitOfMeasure, units: list[UnitOfMeasure]
) -> tuple[Number, UnitOfMeasure]:
    """Returns the reading of "m" or "pounds" that goes with what is tested."""
    kinds = {each.kind for each in units}
    other = ""
    if number.unit == "m" and "time" in kinds:
        other = "minutes"
    elif number.unit in ("pound", "pounds") and "mass" not in kinds:
        other = "GBP"
    return number._replace(unit=other or number.unit), unit_named(other) or unit


def _columns_in(name: Token, unit: UnitOfMeasure, meanings: Meanings) -> tuple[Term, ...]:
    """Returns the columns of the things named that measure what the unit measures."""
    return tuple(
        Term(identifier_key(column.name), "column", table, column.name, Fit.WHOLE)
        for table in meanings.subjects(name)
        for column in meanings.definitions.table(table).columns
        if is_quantity(column) and (own := unit_named(column.unit)) and own.kind == unit.kind
    )


def _name_column(tokens: Tokens, name: Token, columns: tuple[Term, ...], said: str) -> None:
    """Reads "calls over 5 minutes" as "calls with duration over 5 minutes"."""
    link = Token(name.end, name.end, "", "word", classes=frozenset({"with"}))
    column = Token(name.end, name.end, said, "name", terms=columns)
    place = tokens.index(name) + 1
    tokens[place:place] = [link, column]
