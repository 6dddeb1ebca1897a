"""Takes the period, the time zone and the grain out of a question."""

import re

from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings, best, is_quantity
from steward.agent.parse.periods import RELATIVE, Window
from steward.agent.parse.settle import UNITS
from steward.agent.parse.tokens import Token, Tokens

_COMPARATORS = ("gt", "gte", "lt", "lte", "eq", "between")


def read_years_as_numbers(tokens: Tokens, meanings: Meanings) -> None:
    """2000 is a number in "more than 2000" and "top 2000", and a year in "over 2000" alone."""
    for token in tokens.of_kind("date"):
        before = tokens.before(token)
        if token.number is None:
            continue
        if before.has("and", "until") and tokens.before(before).kind == "number":
            token.kind = "number"
        subject = tokens.before(before, "is") if before.has(*_COMPARATORS, "is") else before
        fields = [meanings.definitions.column(f) for f in best(meanings.fields(subject))]
        is_numeric = subject.kind == "name" and not meanings.metrics(subject) and bool(fields)
        is_numeric &= all(c and c.kind == "integer" and not is_quantity(c) for c in fields)
        is_condition = any(t.has("with") for t in tokens[: tokens.index(token)])
        if before.has("top", "bottom") or (
            is_numeric and not tokens.before(subject).has("by", "each")
        ):
            token.kind = "number"
        elif before.has(*_COMPARATORS) and not before.has("until"):
            is_measure = meanings.can_measure(subject) or meanings.can_measure(tokens.after(token))
            if not before.has("prep", "between") or (is_condition and is_measure):
                token.kind = "number"


def take_windows(draft: Draft, text: str) -> None:
    tokens = draft.tokens
    for token in tokens.of_kind("date"):
        if token not in tokens:
            continue
        before, after = tokens.before(token), tokens.after(token)
        window = Window(token.date, token.date)
        joined = after.has("until") or (after.has("and") and before.has("between"))
        other = tokens.after(after) if joined else after
        is_dashed = re.fullmatch(r"-", text[token.end : other.start])
        if other.kind == "date" and (joined or is_dashed):
            window = Window(token.date, other.date)
            tokens.drop(after, other, *[w for w in [before] if w.has("between", "since")])
        elif before.has("since", "after") or after.has("since_after", "after_after"):
            window = Window(token.date, None, before.has("after") or after.has("after_after"))
            tokens.drop(*[w for w in [before] if w.has("since", "after")])
            tokens.drop(*[w for w in [after] if w.has("since_after", "after_after")])
        elif before.has("before") or after.has("before_after"):
            window = Window(None, token.date, strict=True)
            tokens.drop(before if before.has("before") else after)
        elif before.has("until") and not tokens.words("compare"):
            window = Window(None, token.date)
            tokens.drop(before)
        token.kind = "used"
        if window.only and tokens.before(token).has("from"):
            draft.marks.add("baseline")
        if draft.windows and _is_run_on(tokens.before(token), token):
            token.kind = "date"  # two periods need a word between them, so it is left over
        elif draft.windows and not draft.absent and _take_but_not(tokens, token):
            draft.absent = window
        else:
            draft.windows.append(window)
    for token in tokens.of_kind("zone")[:1]:
        draft.zone, token.kind = token.zone, "used"


def _is_run_on(before: Token, date: Token) -> bool:
    """Whether one period directly follows another. In "May yoy", the second is no period."""
    phrases = (before.date, date.date)
    return before.kind == "used" and all(each and each.rule not in RELATIVE for each in phrases)


def _take_but_not(tokens: Tokens, date: Token) -> bool:
    word = tokens.before(date, "prep", "active")
    negation = word if word.has("not") else tokens.after(date)
    if not (word.has("but") and negation.has("not")):
        return False
    tokens.drop(word, negation, *tokens.words("active"))
    return True


def take_grain(draft: Draft) -> None:
    """A second grain is left in place, where it stops the question."""
    tokens = draft.tokens
    for token in list(tokens):
        per = next((unit for unit in UNITS if token.has(f"per_{unit}")), None)
        unit = per or next((unit for unit in UNITS if token.has(unit)), None)
        if unit is None or (draft.grain and draft.grain.unit != unit):
            continue
        if draft.grain is None:
            draft.grain = token
            token.unit = unit
        if per:
            token.lead = frozenset({"each", "per"})
        if per or draft.grain is not token:
            tokens.drop(token)
        else:
            token.kind = "grain"
            if unit in ("quarter", "year") and tokens.before(token).has("fiscal"):
                tokens.drop(tokens.before(token))
                draft.marks.add("fiscal")
            _take_its_date(tokens, token)


def _take_its_date(tokens: Tokens, grain: Token) -> None:
    """In "by signup month" the word that leads the date leads the grain."""
    name = tokens.before(grain)
    if name.role == "date":
        tokens.remove(name)
        tokens.insert(tokens.index(grain) + 1, name)
