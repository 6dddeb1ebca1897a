"""Finds the words that only make a sentence of a question: "can you show me", "did we have".

Courtesy words and articles may stand anywhere. The words of a frame say nothing only in their own
place, where they are marked `filler` too. Anywhere else they are marked `stray`, which stops the
question: "revenue was" or "orders made" is not taken for "revenue" or "orders".
"""

from steward.agent.language import function_words, word_list
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.catalog.words import WORD, fold, has_han

_FILLER, _STRAY = frozenset({"filler"}), frozenset({"stray"})
_VERBS = ("verb", "auxiliary", "yields", "comes_from", "exists", "we")
# What may stand before a question proper.
_PREAMBLE = ("filler", "opening", "again", "also", "and", "show", "list", "which", "how", "verb")
_COMPARATORS = ("gt", "gte", "lt", "lte", "eq", "between")


def mark_frames(tokens: Tokens, text: str) -> None:
    words = Tokens(token for token in tokens if not token.has("filler"))
    for word in words.words("apostrophe"):
        if text[word.start - 1 : word.start] in ("'", "’"):
            is_verb = words.before(word).has("which", "how")  # "what's", not "last month's"
            word.classes = frozenset({"is", "verb"}) if is_verb else _FILLER
    words.drop(*words.words("filler"))
    _mark_verbs(words, text)
    for word in words.of_kind("word"):
        if _is_in_place(words, word, text):
            word.classes = _FILLER
        elif word.has("this") and _is_object(words, word):
            word.classes = frozenset({"again", "last_answer"})
    for word in words.words("show", "which", "again", "also"):
        if not _may_ask(words, word):
            word.classes = word.classes - {"show", "which", "again", "also"} or _STRAY


def _mark_verbs(words: Tokens, text: str) -> None:
    """Each question word or relative pronoun opens a clause, and a clause has one verb."""
    verbs = 0
    for word in list(words):
        if not word.has(*_VERBS) or _links_a_field(words, word):
            continue
        earlier = WORD.findall(fold(text[: word.start]))
        clauses = sum(each in word_list("clause_openers") for each in earlier)
        if clauses > verbs and _read_verb(words, word, text):
            word.classes |= {"predicate"}
            verbs += 1
        else:
            word.classes = _STRAY


def _links_a_field(words: Tokens, word: Token) -> bool:
    """Whether it is the "is" of "status is open" or "price is over 5"."""
    name, rest = words.before(word), words.after(word, "not")
    is_field = any(term.kind in ("column", "dimension") for term in name.terms)
    is_condition = rest.kind in ("value", "number") or rest.has("missing")
    is_test = name.kind == "name" and rest.has(*_COMPARATORS)
    return word.has("is") and (is_test or (name.kind == "name" and is_field and is_condition))


def _read_verb(words: Tokens, verb: Token, text: str) -> bool:
    """Marks the verb and the words that go with it. Returns False if it lacks them."""
    following = words.after(verb)
    if verb.has("auxiliary") or (verb.has("with") and following.has("we")):
        return _read_auxiliary(words, verb, text)
    if verb.has("we"):  # "how many visits we had"
        if not following.has("light"):
            return False
        verb.classes = following.classes = _FILLER
    elif verb.has("exists"):
        verb.classes = _FILLER
    elif verb.has("comes_from"):
        verb.classes = frozenset({"prep"})
    elif verb.has("yields"):  # "which shop made the most", but not "which shop made toys"
        verb.classes = frozenset({"with"})
        return following.has("high", "low", "top", "bottom", *_COMPARATORS)
    else:
        return following is not NOTHING or _is_cut(text, verb, following)
    return True


def _read_auxiliary(words: Tokens, auxiliary: Token, text: str) -> bool:
    """Reads "did we have" and "did the team make"."""
    rest = words[words.index(auxiliary) + 1 :]
    verb = next((word for word in rest if word.has("light", "change", "compare", "versus")), None)
    if verb is None:
        # In "why did it fall", a reader has taken the verb.
        pairs = zip([auxiliary, *rest], [*rest, NOTHING], strict=True)
        if not any(_is_cut(text, one, other) for one, other in pairs):
            return False
    elif verb is rest[0]:
        return False
    elif verb.has("light"):
        verb.classes = frozenset({"with"}) if rest[0].has("not") else _FILLER
    auxiliary.classes = _FILLER
    if rest and rest[0].has("we"):
        rest[0].classes = _FILLER
    elif rest and rest[0].kind == "name":
        rest[0].is_apart = True
    return True


def _is_cut(text: str, one: Token, other: Token) -> bool:
    """Whether words between the two, other than courtesy, have been taken out of the message."""
    gap = text[one.end : None if other is NOTHING else other.start]
    return any("filler" not in function_words().get(w, ()) for w in WORD.findall(fold(gap)))


def _is_in_place(words: Tokens, word: Token, text: str) -> bool:
    before, after = words.before(word), words.after(word)
    is_asked = before.has("filler", "show", "list") and _is_opening(words, word)
    return bool(
        (word.has("opening") and _opens_the_request(words, word, text))
        or (word.has("wanted") and is_asked)
        or (word.has("pronoun") and is_asked)
        or (word.has("relative") and not word.has("with") and after.has("predicate"))
        or (word.has("their") and before.has("and", "with", "by") and after is not NOTHING)
        or (word.has("how") and _is_opening(words, word) and after.has("predicate"))
        or (word.has("faring") and bool(words.words("predicate")))
        or (word.has("closing") and all(w.has("closing", "again") for w in _after(words, word)))
        or (word.has("figures") and _names_figures(words, word))
        or (word.has("classifier") and (before.number or before.has("count", "which", "each")))
        or (word.has("after_date") and words.before(word, "prep").kind == "date")
        or (word.has("reckon") and after is not NOTHING)
    )


def _is_object(words: Tokens, word: Token) -> bool:
    """Whether it stands for the last answer, as in "split that by month"."""
    before = words.before(word)
    return _is_opening(words, word) or before.has("split", "compare", "ranked", "predicate")


def _opens_the_request(words: Tokens, word: Token, text: str) -> bool:
    is_first = not _is_cut(text, NOTHING, words[0])
    return _is_opening(words, word) and (is_first or words.after(word) is not NOTHING)


def _is_opening(words: Tokens, word: Token) -> bool:
    """Whether it comes before the question proper, or starts it after a comma."""
    before = words.before(word, "filler", "opening", "again", "also", "show", "list")
    return before.text == "," or all(w.has(*_PREAMBLE) for w in words[: words.index(word)])


def _after(words: Tokens, word: Token) -> list[Token]:
    return words[words.index(word) + 1 :]


def _names_figures(words: Tokens, word: Token) -> bool:
    """Whether it is the noun of "sales figures", or of "a chart of sales"."""
    before, after = words.before(word), words.after(word)
    is_last = before.kind in ("name", "date") or before.has("trend", "day", "week", "month")
    return (is_last and after.kind != "name") or (_is_opening(words, word) and after.has("prep"))


def _may_ask(words: Tokens, word: Token) -> bool:
    """Whether a word that asks, or that carries on from the last question, is in its place."""
    before, after = words.before(word), words.after(word)
    if word.has("last_answer") or _is_opening(words, word) or has_han(word.text):
        return True
    if word.has("which"):  # "in which month", "teams which have"
        return before.has("prep") or after.has("predicate")
    if word.has("show"):  # "for March show"
        return before.kind in ("date", "value") and after is not NOTHING
    return (word.has("last_word") and after is NOTHING) or before.has("and") or after.has("only")
