"""Spells out the names that a warehouse abbreviates, such as `ordTotAmt`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from steward.knowledge_ingest.scout.names import Words, singular, words
from steward.knowledge_ingest.scout.vocabulary import known, section

LONGEST_PREFIX = 4  # letters
PREFIXED_SHARE = 0.6  # of a table's columns


@lru_cache(maxsize=65_536)
def spelt_out(phrase: Words) -> Words:
    """Returns the words with their abbreviations in full."""
    phrase = tuple(piece for word in phrase for piece in _pieces(word))
    return tuple(full for word in phrase for full in _in_full(word, phrase).split())


class OwnWords:
    """The words of a warehouse's tables, which say best what its abbreviations stand for."""

    def __init__(self, tables: Iterable[Words]) -> None:
        names = set(tables)
        self._spelt = {singular((word,))[0] for name in names for word in plain_table(name)}
        self._by_start: dict[str, set[str]] = defaultdict(set)
        for thing in {singular(name)[-1] for name in names} & self._spelt:
            for size in range(3, min(len(thing) - 1, LONGEST_PREFIX + 1)):
                self._by_start[thing[:size]].add(thing)
                self._by_start[(thing[0] + re.sub("[aeiouy]", "", thing[1:]))[:size]].add(thing)

    def spelt_out(self, phrase: Words) -> Words:
        """As `spelt_out`, but `adj_id` is the adjuster's where there is a table of them."""
        names_thing = len(phrase) == 1 or _in_full(phrase[-1], phrase) in known("marks")
        return tuple(
            full for word in phrase for full in self._in_full(word, phrase, names_thing).split()
        )

    def _in_full(self, word: str, phrase: Words, names_thing: bool) -> str:
        usual = _in_full(word, phrase)
        if usual == word or usual in known("attributes", "marks", "date"):
            return usual
        things = self._by_start.get(word, set()) if names_thing else set()
        if things and things != {usual}:
            things = things | ({usual} & self._spelt)
            return min(things) if len(things) == 1 else word
        is_doubtful = word in known("ambiguous") and usual == _in_full(word, (word,))
        return word if is_doubtful and usual not in self._spelt else usual


def without_glued_prefix(names: Mapping[str, Words]) -> Mapping[str, Words]:
    """Returns `cust` for `OHCUST`, if all columns start alike and some of what is left is known."""
    glued = {name: "".join(words(name)) for name in names if name.isupper() or name.islower()}
    if len(glued) < max(len(names), 3) or not all(name.isalnum() for name in names):
        return names
    readings = [
        {name: _cut_rest(text[size:]) for name, text in glued.items()}
        for size in (2, 3)
        if len({text[:size] for text in glued.values()}) == 1
        if min(map(len, glued.values())) > size + 1
    ]

    def merit(reading: Mapping[str, Words]) -> int:
        return sum(_is_known(word) for phrase in reading.values() for word in phrase)

    best = max(readings, key=merit, default={})
    return best if 3 * merit(best) >= len(names) else names


def _cut_rest(text: str) -> Words:
    if not _is_known(text):
        for ending, meant in section("short_endings").items():
            if text.endswith(ending) and _is_known(start := text.removesuffix(ending)):
                return start, meant
        for ending in section("glued_endings").split():
            if text.endswith(ending) and (start := text.removesuffix(ending)):
                return *(_known_pieces(start) or (start,)), ending
    return (text,)


def _is_known(word: str) -> bool:
    is_short = _in_full(word, (word,)) != word or word in section("abbreviations_beside")
    return is_short or word in section("abbreviations") or word in (*_nouns(), "id")


def plain_columns(
    table: Words, names: Mapping[str, Words], own: OwnWords | None = None
) -> dict[str, Words]:
    """Returns each column's words spelt out, less a prefix that only stands for the table."""
    spell = own.spelt_out if own else spelt_out
    cut = {name: tuple(p for word in own for p in _pieces(word)) for name, own in names.items()}
    prefix = _prefix(table, list(cut.values()))
    return {
        name: spell(phrase[1:] if phrase[0] == prefix and phrase[1:] else phrase)
        for name, phrase in cut.items()
    }


def plain_name(entity: Words, name: str, plain: Words) -> str:
    """Returns what a person would call the column, or nothing if its name says that already."""
    if "".join(plain) == "".join(words(name)):
        return ""
    lost_prefix = len(plain) < len(words(name))
    is_generic = len(plain) == 1 and plain[0] in known("generic")
    return " ".join((*entity, *plain) if lost_prefix and is_generic else plain)


def plain_table(table: Words) -> Words:
    """Returns the table's words spelt out, less an ending such as `master`."""
    phrase = spelt_out(_cut_table(table[0]) if len(table) == 1 else table)
    return phrase[:-1] if phrase[1:] and phrase[-1] in known("table_endings") else phrase


@lru_cache(maxsize=65_536)
def _cut_table(name: str) -> Words:
    """Cuts a name of two short parts, as older systems have them: `cstmst`, `ordlin`."""
    for size in (3, 4, 2) if 5 <= len(name) <= 8 and name not in _nouns() else ():
        start, end = name[:size], name[size:]
        is_known = [_in_full(part, (start, end)) != part for part in (start, end)]
        if end in section("glued_table_endings").split() and (is_known[0] or end != "bal"):
            return (start if is_known[0] or size < 3 else _noun_cut_to(start), end)
        if all(is_known) and size == len(end) == 3 and len(re.findall("[aeiouy]", name)) < 2:
            return start, end
    return (name,)


def _noun_cut_to(start: str) -> str:
    """Returns the noun that was cut short, or the letters as they are if several start so."""
    starting = {noun for noun in (*_nouns(), *section("abbreviations")) if noun.startswith(start)}
    fitting = (noun for noun in _nouns() if _is_cut(start, noun))
    return start if len(starting) > 1 else next(fitting, start)


def _is_cut(start: str, noun: str) -> bool:
    return re.match(".?".join(map(re.escape, start)), noun) is not None


def _prefix(table: Words, columns: Sequence[Words]) -> str | None:
    starts = Counter(phrase[0] for phrase in columns if phrase[1:])
    [(prefix, count)] = starts.most_common(1) or [("", 0)]
    if count < max(2, PREFIXED_SHARE * len(columns)) or len(prefix) > LONGEST_PREFIX:
        return None
    in_full = plain_table(table)
    if prefix in (*in_full, *singular(in_full)) and prefix not in _abbreviations():
        return None  # a word, as in the `city_name` of `cities`
    is_initials = re.match(".*".join(map(re.escape, prefix)), "".join(in_full))
    stands_for_table = is_initials or "".join(table).startswith(prefix)
    is_on_all = count == len(columns) > 2 and len(prefix) < LONGEST_PREFIX
    return prefix if stands_for_table or is_on_all else None


def _in_full(word: str, phrase: Words) -> str:
    for meaning, neighbours in section("abbreviations_beside").get(word, {}).items():
        if set(neighbours.split()).intersection(phrase):
            return str(meaning)
    if word == "no" and phrase[-1] != word and "of" not in phrase:  # as in `no_show`
        return word
    return _abbreviations().get(word) or _by_consonants().get(word, word)


@lru_cache(maxsize=65_536)
def _pieces(word: str) -> Words:
    """Cuts a name that has no breaks, such as `ordtotamt`, if all its pieces are known."""
    for ending in section("glued_endings").split():
        if word.endswith(ending) and (start := _known_pieces(word.removesuffix(ending))):
            return (*start, ending)
    return (word,)


def _known_pieces(text: str) -> Words:
    for size in range(len(text), 2, -1):
        piece, rest = text[:size], text[size:]
        if piece in _abbreviations() or piece in section("abbreviations"):
            others = _known_pieces(rest)
            if others or not rest:
                return (piece, *others)
    return ()


@cache
def _abbreviations() -> dict[str, str]:
    return {
        short: word for word, all_ in section("abbreviations").items() for short in all_.split()
    }


@cache
def _nouns() -> list[str]:
    return list(section("nouns").split())


@cache
def _by_consonants() -> dict[str, str]:
    """Returns each noun by the starts of its consonants: `driver` by `drv` and `drvr`."""
    found: dict[str, str] = {}
    for noun in _nouns():
        rest = re.sub(r"[aeiouy]|c(?=k)", "", re.sub(r"(.)\1", r"\1", noun)[1:])
        for size in range(2, len(rest) + 1):
            found.setdefault(noun[0] + rest[:size], noun)
    # With a vowel in front it could be a word, as `act` is.
    unsure = (short for short in found if short[0] in "aeiou" and short not in known("no_words"))
    return {short: found[short] for short in found.keys() - set(unsure) - known("initials")}
