"""Stops where a period, a condition or a function belongs to only a part of the question.

A query has one set of rows for all its measures, and a second period only to compare with.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise

from steward.agent.language import ATOM, function_words
from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.offers import Unplaced
from steward.agent.parse.periods import RELATIVE, Window
from steward.agent.parse.phrases import STATISTICS
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit
from steward.catalog.words import fold

_PARTS_OF_A_YEAR = {"month", "month_name", "quarter", "quarter_name", "half", "half_name"}


def check_periods(wording: Wording, draft: Draft, text: str) -> None:
    """Two periods must be the ends of one, or have a word that compares them."""
    dates = _dates(draft.tokens)
    if len(draft.windows) != 2 or _go_together(draft, *dates[:2]):
        return
    first, second = dates[:2]
    questions = {}
    if (link := draft.tokens.after(first)).has("and") and draft.tokens.after(link) is second:
        for word in wording.say("period_links").split("|"):
            pair = f"{first.text} {word} {second.text}"
            questions[pair] = text[: first.start] + pair + text[second.end :]
    message = wording.say("two_periods", first=first.text, second=second.text)
    raise NotUnderstood(message, questions=questions)


def _go_together(draft: Draft, first: Token, second: Token) -> bool:
    tokens, (one, other) = draft.tokens, draft.windows
    between = _between(tokens, first, second)
    rules = {window.only.rule for window in draft.windows if window.only}
    if "over" in rules:  # such as "month over month", which compares by itself
        return True
    if any(token.role == "date" for token in between):  # "in May from guests who joined in April"
        return False
    if not (one.last or other.first) or not (one.first or other.last):  # "after May, before July"
        return not any(token.kind == "name" for token in between)
    if rules & set(RELATIVE):
        return bool(draft.marks & {"versus", "compare", "change"})
    if _mixes_a_year_and_a_part(one, other):
        return False
    if tokens.before(first, "prep").has("versus"):
        return True
    for token in reversed(between):
        if token.has("versus"):
            return True
        # "Figure" is an analysis's, whose own phrase compares, as in "why did it fall from April".
        if token.has("from") and draft.marks & {"compare", "change", "figure"}:
            return True
        if token.has("and", "with", "until"):
            return bool(draft.marks & {"compare", "change"})
        if not (token.has("prep") or token.role == "measure"):
            break
    return False


def _mixes_a_year_and_a_part(one: Window, other: Window) -> bool:
    """In "May of 2024 vs 2025", the bare year stands for its May."""
    parts = [w.only.parts.keys() for w in (one, other) if w.only and w.only.rule == "calendar"]
    return len({_PARTS_OF_A_YEAR.isdisjoint(each) for each in parts}) > 1


def check_range(wording: Wording, draft: Draft) -> None:
    """ "Growth from April to May" may compare the two, or both with the two months before."""
    if len(draft.windows) == 1 and "versus" not in draft.marks:
        first, last, _ = draft.windows[0]
        if first and last and first is not last:
            raise NotUnderstood(wording.say("two_periods", first=first.text, second=last.text))


def check_measures(
    wording: Wording, draft: Draft, bound: Mapping[Token, Measure | Field], is_paired: bool
) -> None:
    """A condition or a period must stand before all the measures, or after them all.

    `is_paired`: two values or two periods are compared, so a measure may be named once for each.
    """
    tokens, measures = draft.tokens, draft.names("measure")
    stop = NotUnderstood(wording.say("own_conditions"))
    is_added = "also" in draft.marks and draft.is_follow_up and any(not t.test for t in measures)
    if is_added and (draft.windows or any(map(_is_condition, tokens))):  # "and web bookings too"
        raise stop
    for name in draft.names("qualifier"):  # "takings and web bookings" asks for the bookings
        earlier = [token for token in tokens.of_kind("name") if token.start < name.start]
        is_listed = "and" in name.lead and name not in draft.cleared
        if is_listed and earlier and earlier[-1].role != "qualifier":
            raise stop
    for one, other in pairwise(sorted(measures, key=tokens.index)):
        if one.start == other.start:  # one name with two tests
            continue
        is_listed = "and" in other.lead or "versus" in other.lead or "compare" in draft.marks
        is_listed = is_listed and not (one.test or other.test)
        if bound[one] == bound[other]:
            if is_listed and not is_paired:
                raise stop
        elif _is_condition(tokens.before(other)) or (is_listed and _differ(draft, one, other)):
            raise stop


def _differ(draft: Draft, one: Token, other: Token) -> bool:
    """Whether one of two listed measures has a condition, a period or a split of its own."""
    tokens = draft.tokens
    between, later = _between(tokens, one, other), tokens[tokens.index(other) :]
    if any(_is_condition(token) or token in _dates(tokens) for token in between):
        return True
    if other.function and _is_condition(tokens.before(one)):  # "web takings and total bookings"
        return True
    return all(any(t.role == "group" or t.kind == "grain" for t in ts) for ts in (between, later))


def check_functions(
    wording: Wording, meanings: Meanings, draft: Draft, last: Sequence[Measure]
) -> None:
    """Stops where a function may be meant for a later name too, and has not reached it.

    `last` are the measures of the query that this one edits.
    """
    tokens, rank = draft.tokens, draft.rank
    follows_statistic = any(measure.function in STATISTICS for measure in last)
    for token in tokens.of_kind("name"):
        is_bare = not (token.function or token.test or token.taught)
        partner = tokens.before(token, "and") if "and" in token.lead else NOTHING
        if is_bare and token.role == "measure":
            is_column = any(
                fit <= Fit.WHOLE or not meanings.metrics(token)
                for fit, _ in meanings.quantities(token)
            )
            # "The highest price and weight" ranks no prices by their weight.
            is_extreme = rank and partner is rank.subject and meanings.can_measure(partner)
            if is_column and (follows_statistic or is_extreme):
                raise Unplaced(wording, [token])
        elif is_bare and token.role == "group" and token.lead == {"and"} and partner.function:
            is_counted = partner.function == "count" and not token.is_apart
            if is_counted or meanings.names_date(token):  # "how many towns and regions"
                raise Unplaced(wording, [token])
        if token.role == "measure" and not token.test:
            # A metric's name may hold the function, as "average stay" does.
            atoms = ATOM.findall(fold(token.text))
            classes = (c for n in (1, 2, 3) for c in function_words().get(" ".join(atoms[:n]), ()))
            follows_statistic |= any(f in STATISTICS for f in (token.function, *classes))


def check_events(wording: Wording, meanings: Meanings, draft: Draft) -> None:
    """ "Shipped" can say which date a period is about. It asks for no dates."""
    tokens = draft.tokens
    for token in draft.names("measure") + draft.names("group"):
        is_ranked = token.function in ("min", "max") or (draft.rank and token is draft.rank.by)
        if is_ranked or not meanings.names_event(token):
            continue
        is_column = meanings.fit(token) <= Fit.WHOLE and token.role == "group"
        before = tokens.before(token, "is", "which", "with")
        is_asked_for = before.has("list", "show") or tokens.after(token).has("of", "and")
        is_listed = before.has("and") and tokens.before(before).kind == "name"
        if not is_column or before.kind == "name" or not (is_asked_for or is_listed):
            raise Unplaced(wording, [token])
    for token in filter(meanings.names_event, draft.names("date")):
        # In "takings in May from parcels shipped", May is said of the takings.
        is_split = tokens.before(token).kind == "grain" or token.lead & {"by", "each"}
        earlier = [name for name in draft.names("measure") if name.start < token.start]
        is_taken = any(t in _dates(tokens) for n in earlier for t in _between(tokens, n, token))
        if is_taken and not (is_split or has_its_period(tokens, token)):
            raise Unplaced(wording, [token])


def has_its_period(tokens: Tokens, date: Token) -> bool:
    """Whether a period is said of this date, as in "joined in May" but not "by joined month"."""
    if tokens.before(date).kind == "grain" or date.lead & {"by", "each"}:
        return False
    neighbours = (tokens.after(date, "prep", "is", "between"), tokens.before(date))
    return any(token in _dates(tokens) for token in neighbours)


def check_alternatives(wording: Wording, draft: Draft, fields: Mapping[Token, Field]) -> None:
    """A field's values must stand together: "web in Ely and phone in Rye" is two pairs of four."""
    dates = _dates(draft.tokens)
    marked = [t for t in draft.tokens if t in fields or (t in dates and len(draft.windows) > 1)]
    runs = [key for key, _ in groupby(marked, lambda token: (fields.get(token), token.negated))]
    kept = [field for field, is_negated in runs if field and not is_negated]
    if len(kept) > len(set(kept)):
        raise NotUnderstood(wording.say("own_conditions"))


def _dates(tokens: Tokens) -> list[Token]:
    return [token for token in tokens.of_kind("used") if token.date]


def _between(tokens: Tokens, one: Token, other: Token) -> Sequence[Token]:
    return tokens[tokens.index(one) + 1 : tokens.index(other)]


def _is_condition(token: Token) -> bool:
    return token.kind == "value" or token.role == "condition"
