"""Binds "top 5" and its kin: what is ranked, by what, how many, and within what."""

from collections.abc import Callable, Mapping

from steward.agent.parse.draft import Draft, Rank
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.nesting import settles
from steward.agent.parse.offers import doubt
from steward.agent.parse.tokens import Token
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Figure, Measure, Ranking
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.words import has_han, name_key, value_key

DEFAULT_LIMIT = 10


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
