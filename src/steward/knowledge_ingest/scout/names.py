"""What the names of tables and columns say, by the conventions that schemas share."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import inflection

Words = tuple[str, ...]

ID_WORDS = frozenset({"id", "uuid", "guid", "key", "sk", "fk", "pk"})
# These end the name of an identifier ("invoice no") but start that of a count ("no of seats").
CODE_WORDS = frozenset({"code", "cd", "number", "no", "num", "nr", "nbr", "ref", "sku"})
_TABLE_AFFIXES = frozenset(
    "dim fct fact stg staging raw src int mart tbl table vw view ref lkp lookup dataset "
    "ods dwd dws ads".split()
)
_TABLE_PREFIXES = _TABLE_AFFIXES | {"d", "f", "tb"}
_ENDING = re.compile(r"((?<=(.))\2)?(ed|ing|ment|ation|ion|al|y|e)$|(?<=(.))\4$")
_GLUED = re.compile(r"(\w{3,}?)((?<!gu)(?<!uu)id|key|编号)")
# Longer words that end in "key" or "id" by chance.
_NOT_GLUED = re.compile(r"(tur|mon|don|hoc|joc|whis)key$|(pa|la|sa|val|vo|ro|br|qu|lu|gr|ap)id$")


@lru_cache(maxsize=65_536)
def words(name: str) -> Words:
    """`SupportRepId`, `support_rep_id` and `Support Rep ID` all give the same words."""
    found = re.findall(r"[^\W_]+", inflection.underscore(name))
    if found and not _NOT_GLUED.search(found[-1]) and (glued := _GLUED.fullmatch(found[-1])):
        found[-1:] = [glued[1], "key" if glued[2] == "key" else "id"]
    return tuple(found) or (name,)


@lru_cache(maxsize=65_536)
def singular(phrase: Words) -> Words:
    return (*phrase[:-1], inflection.singularize(phrase[-1]))


def ends_with(phrase: Words, ending: Words) -> bool:
    """Whatever the spacing: (`line`, `item`) ends with (`lineitem`,)."""
    return any("".join(phrase[start:]) == "".join(ending) for start in range(len(phrase)))


def same_stem(one: str, other: str) -> bool:
    """Whether two words are forms of one, as `shipped` and `shipment` are."""
    return len(stem := _ENDING.sub("", one)) > 2 and stem == _ENDING.sub("", other)


def plain_table_names(names: Sequence[str]) -> dict[str, Words]:
    """Each table's words, less the conventional affixes and those that most tables share."""
    plain = {name: _without_affixes(words(name.rpartition(".")[2])) for name in names}
    for end in (0, -1):
        while shared := _shared_word(list(plain.values()), end):
            for name, phrase in plain.items():
                if phrase[end] == shared:
                    plain[name] = phrase[1:] if end == 0 else phrase[:-1]
    return {name: _without_affixes(phrase) for name, phrase in plain.items()}


def plain_column_names(names: Sequence[str]) -> dict[str, Words]:
    """Each column's words, less a short prefix that they all share (`ab_name`, `ab_city`)."""
    plain = {name: words(name) for name in names}
    prefixes = {phrase[0] if len(phrase) > 1 else "" for phrase in plain.values()}
    if len(plain) > 1 and len(prefixes) == 1 and 0 < len(prefixes.pop()) <= 2:
        return {name: phrase[1:] for name, phrase in plain.items()}
    return plain


def _without_affixes(phrase: Words) -> Words:
    while len(phrase) > 1 and phrase[0] in _TABLE_PREFIXES:
        phrase = phrase[1:]
    while len(phrase) > 1 and phrase[-1] in _TABLE_AFFIXES:
        phrase = phrase[:-1]
    return phrase


def _shared_word(phrases: list[Words], end: int) -> str | None:
    if len(phrases) < 2:
        return None
    word, count = Counter(phrase[end] for phrase in phrases).most_common(1)[0]
    # A word that is a table's whole name is a subject, as in `orders` and `order_lines`.
    is_subject = singular((word,)) in {singular(phrase) for phrase in phrases}
    return word if count >= 2 and count / len(phrases) > 0.6 and not is_subject else None
