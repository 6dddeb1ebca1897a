"""Gives each name its part in the question, and each value its sign."""

from collections.abc import Callable

from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.tokens import NOTHING, Role, Token, Tokens
from steward.agent.tasks.intent import Measure
from steward.catalog.terms import Fit

_LEADS = ("by", "each", "which", "prep", "with", "not", "only", "all", "versus", "until")
_OPPOSITE = {"gt": "lte", "gte": "lt", "lt": "gte", "lte": "gt"}


def mark_flags(tokens: Tokens, meanings: Meanings) -> None:
    for token in tokens.of_kind("name"):
        is_plain = not tokens.before(token).has("by", "each") and not meanings.metrics(token)
        if is_plain and meanings.flags(token):
            token.role = "condition"


def mark_narrowed_rows(draft: Draft, text: str, meanings: Meanings) -> None:
    """After a question, "excluding late visits" narrows it, and does not ask to count visits."""
    tokens = draft.tokens
    first = next((token for token in tokens if not token.has("again", "also", "and")), NOTHING)
    is_excluding = first.has("not") and not first.has("prefix")
    if not (is_excluding or first.has("only") or (tokens and tokens[-1].has("only"))):
        return
    nouns = [
        token
        for token in tokens.of_kind("name")
        if not token.role and not _lead(tokens, token) & {"by", "each"}
    ]
    if not nouns or not all(_is_described(tokens, noun, text) for noun in nouns):
        return
    draft.marks.add("again")
    for noun in nouns:
        # "Only web takings" may name the figure that is wanted. Things that are counted do not.
        if meanings.rows_named(noun) and (is_excluding or meanings.counts_rows(noun)):
            noun.role = "qualifier"


def _is_described(tokens: Tokens, noun: Token, text: str) -> bool:
    """Whether a condition says which of these things are meant, and nothing else is said."""
    if noun.function or noun.test or noun.missing:
        return False
    before = tokens.before(noun)
    if _is_condition(before):
        return "的" not in text[before.end : noun.start]  # which makes the noun what is asked for
    is_object = before.has("not", "only") or (before.has("prep") and tokens[0].has("only"))
    is_linked = tokens.after(noun).has("prep", "with", "is")
    following = tokens.after(noun, "prep", "with", "is")
    return is_object and is_linked and (_is_condition(following) or following.role == "date")


def turn_comparisons(tokens: Tokens) -> None:
    """Reads "not below 4" as "at least 4", which an empty value is not."""
    for word in tokens.words("denies", "but"):
        test = tokens.after(word)
        opposite = next((_OPPOSITE[each] for each in _OPPOSITE if test.has(each)), None)
        if opposite and tokens.after(test).kind == "number":
            test.classes = frozenset({opposite})
            if word.has("but"):  # "over 2 but not over 5"
                word.classes = frozenset({"and"})
            else:
                tokens.drop(word)
        elif tokens.after(word, "between", "from").kind == "number":
            name = tokens.before(word, "is")
            if name.kind == "name":
                name.needs_value = True


def take_negations(draft: Draft, meanings: Meanings) -> None:
    """A negation that finds no condition to apply to stays, and stops the question."""
    tokens = draft.tokens
    for word in tokens.words("not"):
        first = tokens.after(word, "prep", "is", "with", "only")
        if _is_condition(first) and (end := _negate(tokens, first, tokens.after)):
            if _may_reach_further(tokens, word, end, tokens.after(end).kind == "name"):
                draft.marks.add("excluded_what")
            closing = tokens.words("not_after")[:1]
            tokens.drop(word, *closing)
        elif first.kind == "name" and not first.function and first.role in ("", "qualifier"):
            # "Without open tickets" is about what follows the name; "without an owner" is not.
            value = tokens.after(first, "prep", "with", "is")
            if _is_condition(value) and (first.role or meanings.subjects(first)):
                if end := _negate(tokens, value, tokens.after):
                    if _may_reach_further(tokens, word, end, has_noun=True):
                        draft.marks.add("excluded_what")
                    first.role = "qualifier"
                    tokens.drop(word)
            elif _is_lacking(tokens, word) and _is_plain_field(first, meanings) and not first.test:
                first.missing = True
                tokens.drop(word)
    for word in tokens.words("not_after"):
        if _is_condition(tokens.before(word)) and _negate(
            tokens, tokens.before(word), tokens.before
        ):
            tokens.drop(word)


def _may_reach_further(tokens: Tokens, negation: Token, end: Token, has_noun: bool) -> bool:
    """Whether a later condition may describe what is left out: "excluding late visits in Ely".

    A query cannot leave out only the rows that meet both. `end` is the last negated condition.
    """
    if negation.has("prefix") or (negation.has("denies") and not has_noun):
        return False
    for token in tokens[tokens.index(end) + 1 :]:
        if _is_condition(token) or token.test or (has_noun and token.role == "date"):
            return True
        if _opens_a_clause(tokens, token):
            break
    return False


def _opens_a_clause(tokens: Tokens, token: Token) -> bool:
    following = tokens.after(token)
    if token.has("by", "each"):  # but not the "by" of "visits by phone"
        return not _is_condition(following)
    if token.has("and"):
        return token.text == "," or following.has("prep", "with", "not")
    if token.has("not"):
        return not token.has("denies", "lacking", "prefix")
    return bool(token.function) or token.has("only", "not_after", "versus")


def _is_lacking(tokens: Tokens, negation: Token) -> bool:
    return negation.has("lacking") or tokens.before(negation).has("with")


def _is_plain_field(token: Token, meanings: Meanings) -> bool:
    return not (meanings.can_measure(token) or meanings.names_table(token))


def _is_condition(token: Token) -> bool:
    return token.kind == "value" or token.role == "condition" or token.missing


def _negate(tokens: Tokens, token: Token, step: Callable[..., Token]) -> Token | None:
    """Negates a list of conditions, and returns its last. None if something else follows."""
    while True:
        token.negated = not token.negated
        link = step(token)
        if link.kind == "name" and not link.function and step(link).has("and", "or"):
            link = step(link)
        if _is_condition(link):
            return None
        following = step(link, "and", "or") if link.has("and", "or") else NOTHING
        if following.kind == "used" and following is not NOTHING and link.text != ",":
            return None
        if not _is_condition(following):
            return token
        token = following


def mark_active_subject(draft: Draft, meanings: Meanings) -> None:
    """In "members in May but not June", the members are groups, and also what shows activity."""
    tokens = draft.tokens
    names = [
        t for t in tokens.of_kind("name") if not t.role and not _lead(tokens, t) & {"by", "each"}
    ]
    free = (t for t in names if "with" not in _lead(tokens, t) and not tokens.after(t).has("and"))
    subject = next(filter(meanings.groups, free), None)
    if subject is None:
        return
    subject.role = "group"
    others = [token for token in names if token is not subject]
    for token in others[:1]:
        token.role = "measure"
    if not others and meanings.metrics(subject):
        twin = Token(subject.start, subject.end, subject.text, "name", terms=subject.terms)
        twin.role = "measure"
        tokens.append(twin)


def assign_roles(draft: Draft, meanings: Meanings, has_measures: bool) -> None:
    """`has_measures`: the question follows one that had some."""
    tokens, rank = draft.tokens, draft.rank
    for token in tokens.of_kind("name", "grain"):
        token.lead = token.lead or _lead(tokens, token)
    if rank and rank.subject and rank.subject.kind == "name":
        rank.subject.role = "group"
    if rank and rank.by and rank.by.kind == "name":
        is_field = "sort" in rank.by.lead and not (
            meanings.can_measure(rank.by) or rank.by.function
        )
        rank.by.role = "qualifier" if is_field else "measure"

    names = [token for token in tokens.of_kind("name") if not token.role]
    for token in names:
        if token.test and _tests_groups(token, tokens, meanings, has_measures):
            token.role = "measure"
            _mark_subject(tokens, token, meanings)
        elif token.test or token.missing:
            token.role = "condition"
    for token in names:
        token.role = token.role or _role(draft, token, meanings, has_measures)
    if not draft.names("measure"):  # "teams by wins"
        led = [t for t in draft.names("group") if "by" in t.lead and meanings.can_measure(t)]
        others = [token for token in draft.names("group") if token not in led]
        if (
            led
            and (others or draft.grain or not has_measures)
            and not (others and has_measures and all(t.lead & {"by", "each"} for t in others))
        ):
            for token in led:
                token.role = "measure"


def _lead(tokens: Tokens, token: Token) -> frozenset[str]:
    word = tokens.before(token, "is")
    while word.kind == "value" or word.role == "condition":
        word = (
            tokens.before(word, "and", "or")
            if tokens.before(word, "and", "or").kind == "value"
            else tokens.before(word)
        )
        if word is NOTHING:
            break
    if word.has("and"):
        partner = tokens.before(word, "and")
        is_list = partner.kind in ("name", "grain") and not partner.test
        return (partner.lead if is_list else frozenset()) | {"and"}
    return word.classes if word.has(*_LEADS) else frozenset()


def _tests_groups(token: Token, tokens: Tokens, meanings: Meanings, has_measures: bool) -> bool:
    """A test of a measure keeps groups; a test of a column keeps rows."""
    if token.function or meanings.names_table(token):
        return True
    if not meanings.metrics(token):
        names = [t for t in tokens.of_kind("name") if t is not token and not t.test]
        return len(names) == 1 and is_level_of(names[0], token, meanings)
    others = [t for t in tokens.of_kind("name", "grain") if t is not token and not t.test]
    has_group = any(
        t.kind == "grain" or not (t.function or meanings.can_measure(t)) for t in others
    )
    columns = [field for fit, field in meanings.quantities(token) if fit <= Fit.WHOLE]
    # A member has many rows of dues, so "how many members with dues over 5" tests their total.
    counted = [table for t in others if t.function == "count" for table in meanings.subjects(t)]
    homes = map(meanings.definitions.home, columns)
    is_column = any(all(meanings.view.routes(table, home) for table in counted) for home in homes)
    return not is_column or has_group or (has_measures and not others)


def is_level_of(noun: Token, token: Token, meanings: Meanings) -> bool:
    """Whether the token is a column that each of the noun's things has anew on every date."""
    fields, things = best(meanings.quantities(token)), meanings.subjects(noun)
    if len(fields) != 1 or len(things) != 1 or not meanings.names_table(noun):
        return False
    total = meanings.definitions.metric(Measure(function="sum", of=fields[0]))
    home = total.table or ""
    return bool(total.timing.level and home != things[0] and meanings.view.routes(home, things[0]))


def _mark_subject(tokens: Tokens, tested: Token, meanings: Meanings) -> None:
    """In "customers with more than 5 orders", the customers are groups, not a count."""
    names = [t for t in tokens.of_kind("name", "grain") if t is not tested and not t.test]
    candidates = [t for t in names if t.kind == "grain" or (not t.role and meanings.groups(t))]
    if any(t.kind == "grain" or t.lead & {"by", "each"} for t in candidates):
        return
    subjects = [t for t in candidates if t.function == "count" or not t.function]
    subjects = [t for t in subjects if meanings.subjects(t) or not meanings.can_measure(t)]
    earlier = [token for token in subjects if token.start < tested.start]
    for subject in earlier[-1:] or subjects[:1]:
        subject.role = "group"


def _role(draft: Draft, token: Token, meanings: Meanings, has_measures: bool) -> Role:
    tokens = draft.tokens
    measures = draft.names("measure")
    is_grouped = bool(token.lead & {"by", "each"})
    is_measure = meanings.can_measure(token)
    fields = best(meanings.fields(token))
    if token.function and not (is_grouped and "and" not in token.lead and token.distinct):
        return "measure"
    is_time = fields and all(map(meanings.is_time, fields)) and not meanings.names_table(token)
    is_time = is_time and (is_grouped or not _is_sooner_a_metric(tokens, token, meanings))
    if is_time and (draft.windows or draft.grain or is_grouped):
        return "date"
    if is_grouped:
        is_listed_measure = "and" in token.lead and tokens.before(token, "and").role == "measure"
        return "measure" if is_measure and is_listed_measure else "group"
    if "all" in token.lead and not is_measure and (measures or has_measures):
        draft.cleared.append(token)
        return "qualifier"
    follows_value = tokens.before(token).kind == "value" or tokens.before(token).role == "condition"
    is_listed = "and" in token.lead and is_measure and not follows_value
    if meanings.subjects(token) and not (is_listed or _is_asked_of_group(draft, token)):
        later = [t for t in tokens.of_kind("name") if t.start > token.start and not t.role]
        later = [t for t in later if not t.lead & {"by", "each", "prep", "with", "and"}]
        rivals = measures or [t for t in later if t.function or meanings.can_measure(t)]
        is_edit = has_measures and bool(token.lead & {"prep", "only"}) and tokens.of_kind("value")
        is_beside = tokens.after(token) in measures or tokens.after(token).kind == "value"
        is_beside = is_beside or (token.is_apart and bool(measures))
        is_attached = follows_value or "prep" in token.lead or (is_beside and not token.lead)
        if (rivals and is_attached and not token.lead & {"versus"}) or is_edit:
            return "qualifier"
        if rivals and not measures and tokens.after(token, "prep", "with").kind == "value":
            return "qualifier"
    return "measure" if is_measure else "group"


def _is_sooner_a_metric(tokens: Tokens, token: Token, meanings: Meanings) -> bool:
    """ "Starts in May" is the metric `starts`, and "courses start in May" the date `start_on`."""
    is_closer = all(meanings.fit(token) < fit for fit, _ in meanings.fields(token))
    is_said_of_other = tokens.before(token, "is").kind == "name" or token.text.endswith("ed")
    is_whole = bool(meanings.metrics(token)) and meanings.fit(token) <= Fit.WHOLE
    return is_whole and is_closer and not is_said_of_other


def _is_asked_of_group(draft: Draft, token: Token) -> bool:
    """In "team of the player with the most goals", the team is what is asked for."""
    subjects = (t for t in draft.names("group") if not t.lead & {"by", "each"})
    is_head = not token.lead and draft.tokens.after(token).has("prep")
    return is_head and any(subject.start > token.start for subject in subjects)
