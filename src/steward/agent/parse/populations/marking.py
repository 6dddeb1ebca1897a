"""Finds the names that stand for a set of entities, before any of them loses its meaning.

A set that is an object, as in "takings from lapsed members", becomes a condition. One in any other
part keeps that part, and limits the question besides.
"""

from steward.agent.parse.draft import Draft, NamedSet
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.periods import RELATIVE, Window
from steward.agent.parse.roles import is_level_of
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query
from steward.catalog.terms import Fit
from steward.catalog.words import has_han, name_key, name_words, value_key

_COMPARATORS = ("gt", "gte", "lt", "lte", "eq", "between")


def find_sets(draft: Draft, meanings: Meanings) -> None:
    """Call it first: a name may be joined with its neighbour, and be gone from the tokens."""
    tokens = draft.tokens
    for token in tokens.of_kind("name"):
        metrics = meanings.metrics(token)
        if not metrics or meanings.names_table(token) or token.taught:
            continue
        is_named = meanings.fit(token) <= Fit.WHOLE or _lacks_noun(token, metrics)
        if not (is_named and all(_chooses_entities(meanings, metric) for metric in metrics)):
            continue
        named = NamedSet(token, metrics, is_noun=_is_noun(token, metrics, meanings))
        named.follows_negation = _lead(tokens, token, "prep", "is").has("not")
        narrows = named.follows_negation or (draft.is_follow_up and tokens.words("only"))
        # In "excluding web bookings", the noun only says what the condition is about.
        if not (named.is_noun and narrows and _has_condition(tokens, token, meanings)):
            draft.sets.append(named)


def _is_noun(token: Token, metrics: list[Measure], meanings: Meanings) -> bool:
    """Whether it is one word for a table's rows, as "bookings" is for the stays that count."""
    definitions = meanings.definitions
    are_rows = all(
        definitions.function(metric) == "count" and metric.timing.is_plain
        for metric in map(definitions.metric, metrics)
    )
    size = len(token.text) // 2 if has_han(token.text) else len(token.text.split())
    return are_rows and size <= 1 and meanings.fit(token) <= Fit.WHOLE


def _has_condition(tokens: Tokens, noun: Token, meanings: Meanings) -> bool:
    before, after = tokens.before(noun), tokens.after(noun, "prep", "with", "is")
    return before.kind == "value" or bool(meanings.flags(before)) or after.kind in ("value", "name")


def _chooses_entities(meanings: Meanings, measure: Measure) -> bool:
    """Whether it counts things, and is more than another name for all of a table's rows."""
    metric = meanings.definitions.metric(measure)
    function = meanings.definitions.function(metric)
    if function not in ("count", "distinct"):
        return False
    is_bare = (metric.sql or "").upper() == "COUNT(*)" and metric.timing.is_plain
    if metric.filter or metric.among or not is_bare:
        return True
    # "New members" are those whose date lies in the period; "bookings" are just the rows.
    table = meanings.definitions.table(metric.table or "")
    words, nouns = name_words(metric.name), map(name_words, (table.path[-1], *table.synonyms))
    is_described = bool(words[1:]) and name_key(words[-1:]) in {name_key(n[-1:]) for n in nouns}
    return bool(metric.time and is_described and (table.label or table.key))


def _lacks_noun(token: Token, metrics: list[Measure]) -> bool:
    """Whether it is the "lapsed" of "lapsed members", and not the "members"."""
    said = name_key(value_key(token.text).split()).split()
    return all(name_key(name_words(metric.metric)[-1:]) not in said for metric in metrics)


def open_limits(draft: Draft, meanings: Meanings, last: Query | None) -> list[NamedSet]:
    """Gives the limit of "bills over 100" a name to test, though no word says what that is."""
    tokens, limits = draft.tokens, []
    for noun in tokens.of_kind("name"):
        links = _following(tokens, noun, "with", "is", "spends")
        test = tokens.after(links[-1] if links else noun)
        is_money = any(word.has("spends") for word in links)
        if not (meanings.subjects(noun) and test.has(*_COMPARATORS)):
            continue
        number = tokens.after(test)
        if number.kind != "number" or not (is_money or _is_about_each(draft, noun, meanings, last)):
            continue
        tokens.drop(*links)
        # With a function, it takes the test as any measure does.
        blank = Token(noun.start, noun.end, noun.text, "name", function="sum")
        tokens.insert(tokens.index(noun) + 1, blank)
        limits.append(NamedSet(noun, tested=[blank], is_open=True, is_money=is_money))
    return limits


def _is_about_each(draft: Draft, noun: Token, meanings: Meanings, last: Query | None) -> bool:
    """Whether the limit after a noun is on each of those things, and not on their number."""
    tokens = draft.tokens
    test = tokens.after(noun, "is")
    number = tokens.after(test)
    unit = tokens.after(number)
    while unit.kind in ("value", "number") or (test.has("between") and unit.has("and")):
        unit = tokens.after(unit)
    unit = tokens.after(unit) if unit.has("prep") else unit
    has_unit = meanings.can_measure(unit) or meanings.names_table(unit) or unit.function
    is_quantity = any(fit <= meanings.fit(noun) for fit, _ in meanings.quantities(noun))
    if not test.has(*_COMPARATORS) or has_unit or is_quantity or not meanings.counts_rows(noun):
        return False
    if tokens.after(noun).has("is") and not (noun.function or tokens.before(noun).has("which")):
        return False
    if noun.function not in (None, "count") or _lead(tokens, noun).has("with", "by", "each"):
        return False
    others = [token for token in tokens.of_kind("name") if token is not noun]
    is_split = draft.grain or tokens.words("by", "each") or (last and (last.groups or last.grain))
    lead, has_function = _lead(tokens, noun), any(token.function for token in others)
    is_object = lead.has("prep", "not", "only") and (has_function or not lead.has("of"))
    return bool(is_object or noun.function or not (is_split or others))


def close_limits(draft: Draft, limits: list[NamedSet]) -> None:
    """Takes the names that `open_limits` added out again, now that they have their tests."""
    for limit in limits:
        blanks = [t for t in draft.tokens.of_kind("name") if t.start == limit.token.start]
        limit.tested = [blank for blank in blanks if blank is not limit.token]
        draft.tokens.drop(*limit.tested)
        draft.sets += [limit] if all(blank.test for blank in limit.tested) else []


def mark_sets(draft: Draft, meanings: Meanings, last: Query | None) -> None:
    """Makes a condition of each set that only says whose rows are meant."""
    tokens = draft.tokens
    for noun in tokens.of_kind("name"):
        if noun in tokens and (total := _total(draft, noun, meanings, last)):
            draft.sets.append(total)
    for named in sorted(draft.sets, key=lambda each: each.token.start):
        if _is_object(draft, named.token, meanings, last):
            named.token.role = "condition"
            named.window = _own_window(draft, named)


def _total(draft: Draft, noun: Token, meanings: Meanings, last: Query | None) -> NamedSet | None:
    """Reads "members with over 3 bills", where a figure is asked of them all together."""
    tokens = draft.tokens
    links = _following(tokens, noun, "with", "is")
    tested = [tokens.after(links[-1])] if any(word.has("with") for word in links) else []
    if not (tested and _is_total(tested[0], noun, meanings) and _is_whole(draft, noun, meanings)):
        return None
    if not (noun.function or _is_object(draft, noun, meanings, last)):
        return None
    while (link := tokens.after(tested[-1])).has("and"):
        if not _is_total(tokens.after(link), noun, meanings):
            break
        links.append(link)
        tested.append(tokens.after(link))
    # A later condition may be on the rows that are tested, on the things, or on the figure.
    later = tokens[tokens.index(tested[-1]) + 1 :]
    is_unclear = any(t.kind == "value" or t.role == "condition" or t.test for t in later)
    tokens.drop(*links, *tested)
    return NamedSet(noun, tested=tested, is_unclear=is_unclear)


def _is_total(token: Token, noun: Token, meanings: Meanings) -> bool:
    """Whether it tests a figure over several rows, and not a column."""
    if not token.test:
        return False
    own = meanings.subjects(noun)
    is_column = any(fit <= Fit.WHOLE and f.table in own for fit, f in meanings.quantities(token))
    is_figure = meanings.names_table(token) or (meanings.metrics(token) and not is_column)
    return bool(token.function or is_figure) or is_level_of(noun, token, meanings)


def _is_whole(draft: Draft, noun: Token, meanings: Meanings) -> bool:
    """Whether the things are meant together. "Takings of members with …" may ask for each one's."""
    tokens = draft.tokens
    lead = _lead(tokens, noun)
    if noun.test or not meanings.groups(noun) or lead.has("by", "each"):
        return False
    if noun.function:  # "how many members with over 3 bills by town"
        return noun.function == "count" and bool(tokens.words("by", "each"))
    earlier = [token for token in tokens.of_kind("name") if token.start < noun.start]
    is_split = bool(draft.grain or tokens.words("by", "each", "share"))
    return lead.has("from", "not") or is_split or any(token.function for token in earlier)


def _is_object(draft: Draft, noun: Token, meanings: Meanings, last: Query | None) -> bool:
    tokens, rank = draft.tokens, draft.rank
    is_ranked = rank and noun in (rank.subject, rank.by)
    if noun not in tokens or noun.function or noun.test or noun.missing or is_ranked:
        return False
    lead, following = _lead(tokens, noun), tokens.after(noun)
    partner = tokens.before(lead)
    if lead.has("not") and lead is not tokens.before(noun):  # it negates the value between them
        return False
    if lead.has("and", "or") and partner.role == "condition" and draft.is_set(partner):
        return lead.text != ","
    asked = [token for token in tokens.of_kind("name") if _is_asked(draft, token, noun, meanings)]
    if not asked:
        has_set = bool(last and any(condition.among for condition in last.filters))
        is_alone = len(tokens.of_kind("name")) == 1
        is_other_set = has_set and is_alone and (lead.has("again") or "again" in draft.marks)
        is_narrowing = lead.has("not", "only") or (lead.has("prep") and partner is NOTHING)
        return last is not None and (is_narrowing or is_other_set)
    if lead.has("not", "only"):
        return True
    if following in asked and meanings.can_measure(following) and not lead.has("by", "each"):
        return not draft.is_set(following)  # "new member takings"
    if not lead.has("prep") or lead.has("until", "gt") or partner.has("and", "versus"):
        return False
    return asked[0].start < noun.start or (partner is NOTHING and following.text == ",")


def _is_asked(draft: Draft, token: Token, noun: Token, meanings: Meanings) -> bool:
    """Whether it names a figure, or rows that belong to the noun's things."""
    if token is noun or token.role or _lead(draft.tokens, token).has("each"):
        return False
    if token.function or meanings.can_measure(token):
        return True
    own = meanings.tables(token) if meanings.names_table(token) else []
    return any(meanings.view.routes(a, b) for a in own for b in meanings.subjects(noun))


def _own_window(draft: Draft, named: NamedSet) -> Window | None:
    """Takes the period of "members who lapsed in May" from the question."""
    tokens, noun = draft.tokens, named.token
    date = tokens.after(noun, "prep")
    if date.kind != "used" or date.date is None or date.date.rule in RELATIVE:
        return None
    window = next((w for w in draft.windows if date.date in (w.first, w.last)), None)
    said = name_key(value_key(noun.text).split())
    is_clause = bool(named.tested) or all(term.key != said for term in noun.terms)
    has_other = any(other.date and other.start < noun.start for other in tokens.of_kind("used"))
    if named.is_open and not named.is_money:  # "bills over 100 in May" are May's bills
        is_clause = False
    is_compared = any(word.start > noun.start for word in tokens.words("versus", "and", "until"))
    if window is None or is_compared or draft.absent or not (is_clause or has_other):
        return None
    draft.windows[:] = [each for each in draft.windows if each is not window]
    tokens.drop(*_following(tokens, noun, "prep"), date)
    return window


def _lead(tokens: Tokens, noun: Token, *skipping: str) -> Token:
    """Returns the word before a noun, and before the values that describe it."""
    word = tokens.before(noun, *skipping)
    while word.kind == "value" or (word.role == "condition" and word.kind == "name"):
        word = tokens.before(word, *skipping)
    return word


def _following(tokens: Tokens, token: Token, *classes: str) -> list[Token]:
    """Returns the run of such words after the token."""
    words = []
    while (token := tokens.after(token)).has(*classes):
        words.append(token)
    return words
