"""Reads a question's pieces into clauses. Any piece that is left over stops the question."""

from steward.agent.parse import phrases, roles, time_clauses
from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.ranks import take_rank
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.catalog.terms import Fit

_MARKS = frozenset(
    "share compare change versus running trend separately list show again also only target".split()
)
_IDLE = frozenset({"filler", "article", "auxiliary", "pronoun"})
_EMPTY = ("optional", "several", "filler")
# Once their neighbours have been read, these say nothing more.
_SPENT = (*_MARKS, *"prep with is and by each which all sum as so_far split".split(), *_EMPTY)


def read_clauses(tokens: Tokens, text: str, meanings: Meanings, has_measures: bool) -> Draft:
    draft = Draft(tokens)
    for word in tokens.words("article", "auxiliary"):
        if (name := tokens.after(word)).kind == "name":
            name.is_apart = True
    tokens.drop(*(t for t in tokens.words("filler") if t.classes <= _IDLE))
    if tokens and tokens[0].has("and"):
        draft.marks.add("again")
    if len(tokens) > 1 and tokens[0].has("again") and tokens[1].text == ",":  # "no, by week"
        tokens[0].classes = frozenset({"again"})
    time_clauses.read_years_as_numbers(tokens, meanings)
    time_clauses.take_windows(draft, text)
    phrases.join_names(tokens, meanings)
    time_clauses.take_grain(draft)
    phrases.join_values(tokens, meanings)
    roles.mark_flags(tokens, meanings)
    phrases.join_functions(tokens)
    phrases.join_tests(tokens, meanings)
    draft.marks.update(
        c for w in tokens.words("high", "low") for c in w.classes & {"change", "rate"}
    )
    take_rank(draft, meanings)
    for token in tokens.of_kind("number"):
        token.kind = "value" if token.values else "number"
    roles.take_negations(draft, meanings)
    if draft.absent:
        roles.mark_active_subject(draft, meanings)
    roles.assign_roles(draft, meanings, has_measures)
    draft.marks.update(mark for token in tokens.of_kind("word") for mark in token.classes & _MARKS)
    return draft


def left_over(draft: Draft, meanings: Meanings) -> list[Token]:
    tokens = draft.tokens

    def is_spent(token: Token) -> bool:
        before, after = tokens.before(token), tokens.after(token)
        if token.kind == "name":
            return _is_placed(draft, token, meanings)
        if token.kind != "word":
            return token.kind in ("value", "used", "grain")
        if token.has("or"):
            return before.kind == after.kind == "value"
        if token.has("not"):
            return False
        if token.has("by", "each") and not token.has("prep"):
            following = tokens.after(token, "by", "each", "all")
            is_ranked = draft.rank and following is NOTHING and draft.rank.kind == "sort"
            return following.kind in ("name", "grain", "value") or bool(is_ranked)
        return token.has(*_SPENT)

    return [token for token in tokens if not is_spent(token)]


def _is_placed(draft: Draft, token: Token, meanings: Meanings) -> bool:
    tokens, rank = draft.tokens, draft.rank
    is_ranked = bool(rank and token in (rank.subject, rank.by))
    is_marked = is_ranked or token.function or token.lead & {"by", "each", "which"} or token.test
    if token.role == "measure":
        # Two measures need "and" between them: "revenue from returns" is not two figures.
        earlier = [t for t in draft.names("measure") if t.start < token.start and not t.test]
        is_joined = token.lead & {"and", "versus"} or (
            token.lead & {"with", "until"} and "compare" in draft.marks
        )
        if earlier and not (is_joined or is_ranked or token.test or (rank and rank.by in earlier)):
            return False
        # In "how many senior roles", the first name describes the second and is not counted.
        following = tokens.after(token)
        is_picked_out = following.is_apart and rank and following is rank.subject
        is_describing = following.role == "group" and not (is_ranked or is_picked_out)
        if token.function == "count" and is_describing:
            return False
    if token.role == "group" and "with" in token.lead and not is_ranked:
        return False  # "customers with tickets" asks whether any exist
    if token.role in ("group", "measure") and meanings.fit(token) is Fit.PART and not is_marked:
        # Part of a column's name counts only where a name is expected.
        is_alone = len(tokens.of_kind("name")) == 1
        is_sole_measure = draft.names("measure") == [token] and tokens.after(token).kind != "name"
        return meanings.names_table(token) or is_alone or is_sole_measure
    return True
