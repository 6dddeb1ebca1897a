"""Takes the ranking out of a question: top 5, the highest, the latest, sorted by."""

from steward.agent.parse.draft import Draft, Rank
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import NOTHING, Token, Tokens

_LOWEST = ("bottom", "low", "oldest")


def take_rank(draft: Draft, meanings: Meanings) -> None:
    tokens = draft.tokens
    markers = tokens.words("top", "bottom", "high", "low", "newest", "oldest")
    if len(markers) == 2 and markers[0].has("top") and markers[1].has("low", "bottom"):
        gap = tokens[tokens.index(markers[0]) + 1 : tokens.index(markers[1])]
        if all(token.kind == "number" for token in gap):  # "top 5 lowest"
            markers[0].classes = frozenset({"bottom"})
    # Two go together only as in "top 5 teams with the most wins".
    is_pair = len(markers) == 2 and (
        (markers[0].has("top") and markers[1].has("high"))
        or (markers[0].has("bottom") and markers[1].has("low", "bottom"))
    )
    if len(markers) == 1 or is_pair:
        draft.rank = _ranked(tokens, markers, meanings)
    for word in tokens.words("sort", "ranked")[:1]:
        draft.rank = draft.rank or Rank()
        by = tokens.after(word, "by")
        if word.has("sort") and by.kind in ("name", "grain") and draft.rank.by is None:
            draft.rank.by, by.lead = by, frozenset({"sort"})
            draft.rank.descending = meanings.can_measure(by) or bool(by.function)
            draft.rank.descending &= not any(marker.has(*_LOWEST) for marker in markers)
        tokens.drop(word)
    for word in tokens.words("ascending", "descending")[:1]:
        draft.rank = draft.rank or Rank()
        draft.rank.descending = word.has("descending")
        tokens.drop(word)
    for number in tokens.of_kind("number")[:1]:  # "show 10 rows of …"
        rows = tokens.after(number, "list", "of", "prep")
        limit = _count(number)
        if (
            draft.rank is None
            and limit
            and tokens.words("show", "list")
            and meanings.subjects(rows)
        ):
            draft.rank = Rank(kind="some", limit=limit, subject=rows)
            tokens.drop(number)


def _count(token: Token) -> int | None:
    number = token.number if token.kind == "number" else None
    is_count = number and not number.percent and isinstance(number.value, int) and number.value > 0
    return int(number.value) if number and is_count else None


def _ranked(tokens: Tokens, markers: list[Token], meanings: Meanings) -> Rank:
    rank = Rank(descending=not markers[0].has(*_LOWEST), kind="extreme")
    if any(marker.has("top", "bottom") for marker in markers):
        rank.kind = "top"
    if markers[0].has("newest", "oldest"):
        rank.kind = "date"
    rank.several = bool(tokens.words("several"))
    beside = [near for m in markers for near in (tokens.after(m, *m.classes), tokens.before(m))]
    counted = [n for n in tokens.of_kind("number") if tokens.after(n).kind in ("name", "grain")]
    number = next((token for token in (*beside, *counted) if _count(token)), None)
    rank.limit = _count(number) if number else None
    if number and number not in beside:
        rank.subject = tokens.after(number)
    tokens.drop(*([number] if number else []), *markers[:-1])

    marker = markers[-1]
    before, after = tokens.before(marker), tokens.after(marker, "is", "which", "list")
    while after.kind in ("value", "used") and after is not NOTHING:
        after = tokens.after(after)
    which = next((tokens.after(word) for word in tokens.words("which")), NOTHING)
    tokens.drop(marker)
    if rank.kind == "date":
        rank.subject = after if after.kind == "name" else None
        return rank

    def is_measure(token: Token) -> bool:
        return token.kind == "name" and bool(token.function or meanings.can_measure(token))

    def is_subject(token: Token) -> bool:
        """It can be ranked, and is not the only thing that could do the ranking."""
        if token.kind == "grain":
            return True
        others = [t for t in tokens.of_kind("name") if t is not token]
        has_rival = any(is_measure(t) or meanings.names_table(t) for t in others)
        is_group = token.kind == "name" and not token.function and bool(meanings.groups(token))
        return is_group and (
            not is_measure(token) or has_rival or bool(meanings.subjects(token) and rank.limit)
        )

    if rank.subject is None and is_subject(which):
        rank.subject = which
    if rank.subject is None and before.has("with"):
        earlier = tokens[: tokens.index(before)]
        rank.subject = next(filter(is_subject, reversed(earlier)), None)
        if rank.subject is None and is_measure(after) and any(t.function for t in earlier):
            # "How many players with the highest pay" ranks nothing that it shows.
            # Put back, the marker is left over, which stops the question.
            tokens.insert(tokens.index(before) + 1, marker)
    if rank.subject is None and is_subject(after):
        rank.subject = after
    elif rank.subject is None and is_measure(after) and is_subject(tokens.after(after)):
        rank.subject = tokens.after(after)
    if after.kind == "name" and after is not rank.subject:
        rank.by = after
    elif is_measure(before) and before is not rank.subject and rank.kind == "extreme":
        rank.by = before
    elif rank.subject:
        rank.by = _measure_after(tokens, rank.subject, meanings)
    return rank


def _measure_after(tokens: Tokens, subject: Token, meanings: Meanings) -> Token | None:
    """In "top 5 teams in March by wins", the wins."""
    for word in tokens[tokens.index(subject) :]:
        name = tokens.after(word)
        if word.has("by") and not word.has("each") and name.kind == "name":
            others = [t for t in tokens.of_kind("name") if t not in (name, subject)]
            is_last_hope = meanings.names_table(name) and not any(map(meanings.can_measure, others))
            if name.function or meanings.can_measure(name) or is_last_hope:
                return name
    return None
