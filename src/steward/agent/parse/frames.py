"""Finds the words that only make a sentence of a question: "can you show me", "did we have".

Courtesy words and articles may stand anywhere. The words of a frame say nothing only in their own
place, where they are marked `filler` too. Anywhere else they are left over, which stops the
question: "revenue was" or "orders made" is not taken for "revenue" or "orders".
"""

from steward.agent.language import function_words, word_list
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.catalog.words import WORD, fold, has_han

_FILLER, _STRAY = frozenset({"filler"}), frozenset({"stray"})
_VERBS = ("verb", "auxiliary", "yields", "comes_from", "exists", "we")
_ASKING = ("show", "which", "again", "also")
# What may stand before a request, and before what a question asks for.
_BEFORE_REQUEST = ("filler", "opening", "again", "also", "and", "show", "list")
_BEFORE_SUBJECT = (*_BEFORE_REQUEST, "which", "how", "predicate")
_COMPARATORS = ("gt", "gte", "lt", "lte", "eq", "between")


def mark_frames(tokens: Tokens, text: str) -> None:
    """Changes the classes of the frames' words, by whether they are in their place."""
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
        elif word.has("removal") and _removes_values(words, word):
            word.classes = frozenset({"not"})
        elif word.has("versus") and has_han(word.text) and _ends_a_comparison(words, word):
            word.classes |= {"compare"}
        elif word.has("this") and _is_object(words, word):
            word.classes = frozenset({"again", "follows_up"})
        elif word.has("list", "compare") and _is_opening(words, word, _BEFORE_SUBJECT):
            word.classes |= {"opens"}
        elif word.has("last_word") and words.after(word) is NOTHING:
            word.classes |= {"follows_up"}
        elif word.has(*_ASKING) and not _may_ask(words, word):
            word.classes = word.classes.difference(_ASKING) or _STRAY


def _mark_verbs(words: Tokens, text: str) -> None:
    """Each question word or relative pronoun opens a clause, and a clause has one verb."""
    openers, awaited = word_list("clause_openers"), 0
    for word in words.of_kind("word"):
        if word.has(*_VERBS) and not _links_a_field(words, word):
            # A reader may have taken the opener, as it does "why".
            follows_opener = not openers.isdisjoint(_words_in(text[: word.start])[-1:])
            is_of_name = word.has("we") and words.before(word).kind == "name"  # "visits we had"
            if (awaited or follows_opener or is_of_name) and _read_verb(words, word, text):
                word.classes |= {"predicate"}
                awaited = max(awaited - 1, 0)
            else:
                word.classes = _STRAY
        elif not openers.isdisjoint(_words_in(word.text)):
            awaited += 1


def _links_a_field(words: Tokens, word: Token) -> bool:
    """Whether it is the "is" of "status is open" or "price is over 5"."""
    name, rest = words.before(word), words.after(word, "not")
    is_field = any(term.kind in ("column", "dimension") for term in name.terms)
    is_condition = rest.kind in ("value", "number") or rest.has("missing")
    is_test = rest.has(*_COMPARATORS)
    return word.has("is") and name.kind == "name" and (is_test or (is_field and is_condition))


def _read_verb(words: Tokens, verb: Token, text: str) -> bool:
    """Marks the verb and the words that go with it. Returns False if it lacks them."""
    following = words.after(verb)
    if verb.has("auxiliary") or (verb.has("with") and following.has("we")):
        return _read_auxiliary(words, verb, text)
    if verb.has("we"):  # "how many visits we had", "… we have had"
        if following.has("perfect") and words.after(following).has("light"):
            following.classes, following = _FILLER, words.after(following)
        if not following.has("light"):
            return False
        verb.classes = following.classes = _FILLER
        return True
    if verb.has("exists"):
        verb.classes = _FILLER
        return any(
            token.kind == "name" or (token.kind == "value" and words.before(token).has("count"))
            for token in words[: words.index(verb)]
        )
    if verb.has("comes_from"):
        verb.classes = frozenset({"prep"})
        return True
    if verb.has("becomes") and following.kind == "value" and following.text.endswith("ed"):
        verb.classes = frozenset({"is"})  # "how many visits got cancelled"
        return True
    if verb.has("yields"):  # "which shop made the most", but not "which shop made toys"
        verb.classes = frozenset({"with"})
        return following.has("high", "low", "top", "bottom", *_COMPARATORS)
    return following is not NOTHING or _is_cut(text, verb, following)


def _read_auxiliary(words: Tokens, auxiliary: Token, text: str) -> bool:
    """Reads "did we have" and "did the team make"."""
    rest = words[words.index(auxiliary) + 1 :]
    verb = next((word for word in rest if word.has("light", "change", "compare", "versus")), None)
    if verb is None:
        # In "why did it fall", a reader has taken the verb.
        pairs = zip(rest, [*rest[1:], NOTHING], strict=False)
        if not any(_is_cut(text, one, other) for one, other in pairs):
            return False
    elif verb is rest[0] and not _is_cut(text, auxiliary, verb):
        return False
    elif verb.has("light"):
        verb.classes = frozenset({"with"}) if rest[0].has("not") else _FILLER
    auxiliary.classes = _FILLER
    if rest[0].has("we"):
        rest[0].classes = _FILLER
    elif rest[0].kind == "name":
        rest[0].is_apart = True
    return True


def _is_in_place(words: Tokens, word: Token, text: str) -> bool:
    before, after = words.before(word), words.after(word)
    if word.has("opening") and _is_opening(words, word):
        # After a reader's own phrase, it has to open something.
        return after is not NOTHING or not _is_cut(text, NOTHING, words[0])
    if word.has("wanted", "pronoun"):
        return before.has("filler", "show", "list") and _is_opening(words, word)
    if word.has("relative", "how"):
        return after.has("predicate")
    if word.has("their"):
        return before.has("and", "with") and after is not NOTHING
    if word.has("faring"):
        return before.kind == "name" and "how" in _words_in(text[: word.start])
    if word.has("figures"):  # "sales figures", "a chart of sales"
        is_last = before.kind in ("name", "date") or before.has("trend", "day", "week", "month")
        is_first = _is_opening(words, word, _BEFORE_SUBJECT) and after.has("prep")
        return is_first or (is_last and after.kind != "name")
    if word.has("classifier"):
        return bool(before.number) or before.has("count", "which", "each")
    if word.has("after_date"):
        return words.before(word, "prep").kind == "date"
    if word.has("closing") and words.after(word, "closing", "again") is NOTHING:
        return True
    if word.has("reckon"):  # it opens the request, or follows its groups or its period
        is_grouped = words.before(before).has("by") or before.has("split") or before.kind == "date"
        return after is not NOTHING and (is_grouped or _is_opening(words, word))
    return False


def _is_object(words: Tokens, word: Token) -> bool:
    """Whether it stands for the last answer, as in "split that by month"."""
    is_governed = words.before(word).has("split", "compare", "ranked", "predicate")
    return (is_governed or _is_opening(words, word)) and words.after(word).kind != "name"


def _removes_values(words: Tokens, word: Token) -> bool:
    """Whether it is "drop the West". With any other word, it may ask to delete rows."""
    rest = [each for each in words[words.index(word) + 1 :] if not each.has("and", "or")]
    return bool(rest) and _is_opening(words, word) and all(each.kind == "value" for each in rest)


def _ends_a_comparison(words: Tokens, word: Token) -> bool:
    """Whether it is the 比 of 跟去年比, which follows what is compared with."""
    date = words.before(word)
    is_last = words.after(word, "closing") is NOTHING
    return is_last and date.kind == "date" and words.before(date).has("and")


def _may_ask(words: Tokens, word: Token) -> bool:
    """Whether a word that asks, or that carries on from the last question, is in its place."""
    before, after = words.before(word), words.after(word)
    if word.has("which"):  # "in which month", "teams which have"
        is_question = _is_opening(words, word) or before.has("prep") or before.kind == "date"
        is_followed = after.kind in ("name", "value", "number") or after.has(
            "share", "top", "bottom", "several"
        )
        is_followed = is_followed or after.has("day", "week", "month", "quarter", "year")
        if after.has("predicate"):
            return is_question or after.has("verb", "with")
        return has_han(word.text) or (is_question and is_followed)
    if _is_opening(words, word):
        return True
    if word.has("show"):  # "for March show"
        return before.kind in ("date", "value") and after.kind == "name"
    return before.has("and") or after.has("only")


def _is_opening(words: Tokens, word: Token, preamble: tuple[str, ...] = _BEFORE_REQUEST) -> bool:
    """Whether only such words stand between it and the start, or a comma."""
    for earlier in reversed(words[: words.index(word)]):
        if earlier.text == ",":
            return True
        if not earlier.has(*preamble):
            return False
    return True


def _is_cut(text: str, one: Token, other: Token) -> bool:
    """Whether a reader has taken words out from between the two."""
    gap = text[one.end : None if other is NOTHING else other.start]
    return any("filler" not in function_words().get(word, ()) for word in _words_in(gap))


def _words_in(text: str) -> list[str]:
    return WORD.findall(fold(text))
