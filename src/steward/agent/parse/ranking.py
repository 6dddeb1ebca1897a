"""Reads "top 5" and its kin, and binds it: what is ranked, by what, how many, and within what."""

from collections.abc import Callable, Mapping

from steward.agent.parse.draft import Draft, Rank
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.offers import Unplaced, doubt
from steward.agent.parse.tokens import NOTHING, Token, Tokens
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Figure, Measure, Ranking
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.catalog.words import has_han, name_key, value_key

_LOWEST = ("bottom", "low", "oldest")
DEFAULT_LIMIT = 10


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
    described = _described(tokens, marker)
    compared = tokens.before(marker, "is")  # "whose price is the highest"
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
    elif rank.subject is None and rank.kind == "extreme":
        things = (t for t in described if meanings.subjects(t) or not is_measure(t))
        rank.subject = next(filter(is_subject, things), None)
        before = compared if rank.subject else before
    if after.kind == "name" and after is not rank.subject:
        rank.by = after
    elif is_measure(before) and before is not rank.subject and rank.kind == "extreme":
        rank.by = before
    elif rank.subject:
        rank.by = _measure_after(tokens, rank.subject, meanings)
    return rank


def _described(tokens: Tokens, marker: Token) -> list[Token]:
    """The names that a clause with the marker may describe: "the team whose pay is highest"."""
    names: list[Token] = []
    for word in tokens[: tokens.index(marker)]:
        name = tokens.before(word)
        if word.has("with", "predicate"):
            names += [] if tokens.before(name).has("by", "each") else [name]
        elif word.has("which"):  # "for teams that are new, what is the highest pay"
            names = []
    return [name for name in names if name.kind == "name"]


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


def bind_ranking(
    wording: Wording,
    meanings: Meanings,
    draft: Draft,
    query: Query,
    base: Query,
    bound: Mapping[Token, Measure | Field],
    field_of: Callable[[Token], Field],
) -> Query:
    rank = draft.rank
    if rank is None:
        return query.model_copy(update={"ranking": _kept(base, query)})
    by = None
    if rank.by and rank.by.kind == "name":
        by = bound.get(rank.by) or field_of(rank.by)
    if not query.measures:
        is_dated = rank.kind == "date" or (
            by is None and bool(base.ranking and base.ranking.by_date)
        )
        if by is None and not is_dated and rank.kind != "some":
            raise NotUnderstood(wording.say("rank_by_what"))
        limit = _limit(wording, rank, True)
        ranking = Ranking(descending=rank.descending, limit=limit, by=by, by_date=is_dated)
        return query.model_copy(update={"ranking": ranking})

    is_unknown_sort = isinstance(by, Field) and by not in query.groups
    if rank.kind in ("date", "some") or is_unknown_sort or not (query.groups or query.grain):
        raise NotUnderstood(wording.say("rank_what"))
    if rank.by and rank.by.kind == "grain":
        if rank.descending:
            raise NotUnderstood(wording.say("rank_by_what"))
        return query
    if by is None and len(query.measures) > 1 and rank.kind != "sort":
        options = {wording.measure(measure): measure for measure in query.measures}
        with doubt():
            by = wording.choices.pick("rank", wording.say("rank_by_what"), options)
    figure: Figure = "value"
    if query.compare and "rate" in draft.marks:
        figure = "growth"
    elif query.compare and "change" in draft.marks:
        figures: dict[str, Figure] = {
            wording.say(f"by_{name}"): name for name in ("change", "growth")
        }
        figure = wording.choices.pick("rank_change", wording.say("rank_by_what"), figures)
    ranking = Ranking(
        descending=rank.descending,
        limit=_limit(wording, rank, bool(rank.subject) or not query.groups),
        by=by,
        on=figure,
    )
    return _within(wording, meanings, draft, rank, query, ranking, bound)


def _kept(base: Query, query: Query) -> Ranking | None:
    """The last question's ranking, if it still makes sense."""
    ranking = base.ranking
    if ranking is None or not query.measures:
        return ranking
    if isinstance(ranking.by, Field) and ranking.by not in query.groups:
        return None
    if (query.grain and not base.grain) or any(f not in query.groups for f in ranking.within):
        return None
    if len(query.groups) != len(base.groups):
        return None
    by = ranking.by if ranking.by in (*query.measures, *query.groups) else None
    return ranking.model_copy(update={"by": by, "on": ranking.on if query.compare else "value"})


def _limit(wording: Wording, rank: Rank, has_subject: bool) -> int | None:
    if rank.limit or rank.kind == "sort" or (rank.kind == "extreme" and not has_subject):
        return rank.limit
    words = value_key(rank.subject.text) if rank.subject else ""
    is_plural = rank.several or name_key(words.split()) != words
    if not is_plural and (rank.kind == "extreme" or (words and not has_han(words))):
        return 1
    wording.note("default_limit", limit=DEFAULT_LIMIT)
    return DEFAULT_LIMIT


def _within(
    wording: Wording,
    meanings: Meanings,
    draft: Draft,
    rank: Rank,
    query: Query,
    ranking: Ranking,
    bound: Mapping[Token, Measure | Field],
) -> Query:
    """With more than one group, "top 3" is within the others, or of all their combinations."""
    subject = bound.get(rank.subject) if rank.subject else None
    is_timed = bool(query.grain) and rank.subject is not draft.grain
    grain = draft.grain
    # 前三个月 is "the top three months" only after a measure; else it is the first three.
    leads = grain and has_han(grain.text) and all(t.start > grain.start for t in bound)
    if leads and rank.subject is grain and rank.kind == "top":
        raise NotUnderstood(wording.say("rank_what"))
    others = [group for group in query.groups if group != subject]
    splits = others
    if rank.subject and "prep" in rank.subject.lead and isinstance(subject, Field):
        # In "town of the team with the most wins" the towns do not split the ranking.
        earlier = (token for token in bound if token.start < rank.subject.start)
        shown = [bound[token] for token in earlier if not token.lead & {"by", "each"}]
        splits = [g for g in others if not (g in shown and settles(meanings, subject, g))]
    if (
        not ranking.limit
        or len(query.groups) + bool(query.grain) < 2
        or not (splits or query.grain)
    ):
        return query.model_copy(update={"ranking": ranking})
    if rank.subject is None:
        others, is_timed = others[:-1], bool(query.grain)
    tokens = [token for token, field in bound.items() if field in others]
    tokens += [draft.grain] if is_timed and draft.grain else []
    is_each = bool(tokens) and all("each" in token.lead for token in tokens)
    is_ranked_first = rank.subject and all(rank.subject.start < token.start for token in tokens)
    within = ranking.model_copy(update={"within": tuple(others), "within_period": is_timed})
    if rank.subject and is_each and (is_ranked_first or has_han(rank.subject.text)):
        return query.model_copy(update={"ranking": within})
    names = [
        *map(wording.field, others),
        *([wording.say(query.grain)] if is_timed and query.grain else []),
    ]
    options = {
        wording.say("rank_within", limit=ranking.limit, names=wording.listed(names)): within,
        wording.say("rank_overall", limit=ranking.limit): ranking,
    }
    with doubt():
        chosen = wording.choices.pick("rank_within", wording.say("rank_how"), options)
    return query.model_copy(update={"ranking": chosen})


def check_nesting(
    wording: Wording, meanings: Meanings, draft: Draft, bound: Mapping[Token, Measure | Field]
) -> None:
    """In "players of teams with over 5 wins" the test is of each team, not of each pair."""
    groups = {
        token: field
        for token in draft.names("group")
        if isinstance(field := bound.get(token), Field) and not token.lead & {"by", "each"}
    }
    subjects = [draft.rank.subject] if draft.rank and draft.rank.subject else []
    for tested in (token for token in draft.names("measure") if token.test):
        subjects += [token for token in groups if token.start < tested.start][-1:]
    most = draft.rank.by if draft.rank and draft.rank.kind == "extreme" else None
    counted = [
        measure.rows_of
        for token, measure in bound.items()
        if isinstance(measure, Measure) and (token.test or token is most)
    ]
    for subject in subjects:
        # "Staff with over 2 staff" is about a link between the rows, as each counts 1 by itself.
        if subject in groups and not subject.via and set(meanings.subjects(subject)) & set(counted):
            raise Unplaced(wording, [subject])
        if subject not in groups or "and" in subject.lead:
            continue
        for token, field in groups.items():
            if token.start < subject.start and not settles(meanings, groups[subject], field):
                raise Unplaced(wording, [token])


def settles(meanings: Meanings, subject: Field, other: Field) -> bool:
    """Each subject has one value of the other field, so the pairs are the subjects."""
    definitions, root = meanings.definitions, meanings.root(subject)
    if isinstance(root, ColumnRef):
        table = definitions.table(root.table)
        is_row = root.column == table.label or tuple(table.key) == (root.column,)
        if is_row and definitions.reaches(root.table, other):
            return True
    return definitions.same(subject, other)
