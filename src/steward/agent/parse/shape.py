"""What kind of question it is: figures, a list of rows, or an edit of the question before."""

from typing import Literal, NamedTuple

from steward.agent.parse.calendar.words import is_calendar_word
from steward.agent.parse.draft import Draft, Rank
from steward.agent.parse.everyday.attributes import table_with_attribute
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.tokens import Token
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.terms import Fit
from steward.catalog.words import value_key

_OF_FIGURES = {"figure", "target", "share", "change", "running", "trend", "versus", "compare"}


class Shape(NamedTuple):
    is_edit: bool = False
    rows_of: str = ""
    across: Literal["count", "avg"] | None = None


class NoMeasure(Exception):
    """The question does not say what to measure."""


def shape(wording: Wording, meanings: Meanings, draft: Draft, last: Query | None) -> Shape:
    """Also corrects the roles that depend on the answer."""
    _read_extremes(wording, draft, meanings)
    if table := table_with_attribute(draft, meanings):
        return Shape(rows_of=table)
    subject = _list_subject(draft, meanings, last)
    if subject:
        return _listing(wording, meanings, draft, subject)
    if table := _table_looked_up(draft, meanings):
        return Shape(rows_of=table)
    asked = [token for token in draft.names("measure") if not token.test]
    groups = draft.names("group")
    if last and _is_edit(draft, asked, last):
        return Shape(is_edit=True, across=_across(draft, meanings))
    if not draft.names("measure"):
        counted = [t for t in groups if meanings.names_table(t) and not t.lead & {"by", "each"}]
        if counted and not (draft.rank or draft.absent):
            counted[0].role = "measure"
        elif (
            not groups
            or draft.rank
            or draft.grain
            or draft.absent
            or any(t.lead & {"by", "each"} for t in groups)
        ):
            raise NoMeasure
    return Shape(across=_across(draft, meanings))


def _is_edit(draft: Draft, asked: list[Token], last: Query) -> bool:
    if draft.marks & {"again", "also"}:
        return True
    if "list" in draft.marks or any(
        not (draft.rank and t is draft.rank.by and "sort" in t.lead) for t in asked
    ):
        return False
    subjects = [token for token in draft.names("group") if not token.lead & {"by", "each"}]
    is_complete = bool(subjects) and bool(draft.names("measure"))
    return not is_complete and (not subjects or bool(draft.rank and last.measures))


def _read_extremes(wording: Wording, draft: Draft, meanings: Meanings) -> None:
    """ "The highest price" is a maximum; "the shop with the highest price" is a ranking."""
    rank = draft.rank
    if not rank or rank.kind != "extreme" or rank.limit or rank.subject:
        return
    groups = draft.names("group")
    if groups and not (rank.several or any(t.lead & {"by", "each"} for t in groups)):
        raise NotUnderstood(wording.say("rank_what"))  # it picks out one of them, but which?
    token = rank.by
    if token and not token.function and not meanings.metrics(token) and meanings.can_measure(token):
        token.function = "max" if rank.descending else "min"
        draft.rank = Rank(rank.descending) if groups else None


def _list_subject(draft: Draft, meanings: Meanings, last: Query | None) -> Token | None:
    """The name of the table whose rows are asked for, if rows are asked for."""
    rank, tokens = draft.rank, draft.tokens
    names = tokens.of_kind("name")
    measures = draft.names("measure")
    is_split = any(
        token.lead & {"by", "each"} and not (rank and token is rank.by) for token in names
    )
    is_figure = draft.absent or draft.marks & _OF_FIGURES
    if (
        any(token.function for token in names)
        or any(t.test for t in measures)
        or draft.grain
        or is_split
        or is_figure
    ):
        return None
    looked_up = [t.owner for t in tokens.of_kind("value") if t.owner and meanings.subjects(t.owner)]
    tables = [
        t for t in names if meanings.subjects(t) and t.role in ("group", "measure", "qualifier")
    ]
    others = [token for token in measures if token not in tables[:1]]
    if rank and rank.kind in ("date", "some"):
        return rank.subject if rank.subject and meanings.subjects(rank.subject) else None
    subject = next(iter(tables or looked_up), None)
    if subject is None or (draft.marks & {"again", "only"} and last):
        return None
    own = meanings.subjects(subject)
    are_own_columns = all(
        not meanings.metrics(token)
        and any(field.table in own for field in best(meanings.quantities(token)))
        for token in others
    )
    if not are_own_columns:
        return None
    if rank and rank.kind in ("top", "extreme"):
        return subject if rank.by in others and subject is rank.subject else None
    if (
        "list" in draft.marks
        or rank
        or (subject in looked_up and (others or not last or "show" in draft.marks))
    ):
        return subject
    is_key = any(t.owner is None and _is_key(t, own, meanings) for t in tokens.of_kind("value"))
    is_counting = draft.is_set(subject) or draft.is_noun(subject)
    if is_counting and not others and _asks_who(draft, meanings):
        return subject
    if others or (meanings.metrics(subject) and not is_key and "which" not in subject.lead):
        return None
    is_counted = draft.windows and not draft.marks & {"show"} and "which" not in subject.lead
    return None if is_counted and len(draft.names("group")) < 2 else subject


def _asks_who(draft: Draft, meanings: Meanings) -> bool:
    """Whether it asks for what tells things apart, as "names of lapsed members" does."""
    fields = [field for token in draft.names("group") for field in best(meanings.fields(token))]
    return any(meanings.is_label(f) or meanings.definitions.is_personal(f) for f in fields)


def _table_looked_up(draft: Draft, meanings: Meanings) -> str | None:
    """For "show ticket number T-12", which names a value and no table."""
    values = draft.tokens.of_kind("value")
    is_bare = not (draft.tokens.of_kind("name") or draft.grain or draft.rank or draft.windows)
    if not (is_bare and len(values) == 1 and draft.marks in ({"show"}, {"list"})):
        return None
    fields = [value.field for value in values[0].values if value.field.table]
    tables = {meanings.root(field).table for field in fields}
    return tables.pop() if len(tables) == 1 and len(fields) == len(values[0].values) else None


def _is_key(token: Token, tables: list[str], meanings: Meanings) -> bool:
    keys = {(name, *meanings.definitions.table(name).key) for name in tables}
    return any(meanings.root(value.field) in keys for value in token.values)


def _listing(wording: Wording, meanings: Meanings, draft: Draft, subject: Token) -> Shape:
    options = {wording.table(table): table for table in meanings.subjects(subject)}
    key, text = f"table:{value_key(subject.text)}", wording.say("which", text=subject.text)
    is_scouted = meanings.fit(subject) is not Fit.CURATED
    table = wording.choices.pick(key, text, options, model_first=is_scouted)
    rank = draft.rank
    subject.role = "qualifier"
    for token in draft.names("group"):  # "film details for the film …" names its rows twice
        if meanings.subjects(token) == [table] and not (token.via or "and" in token.lead):
            token.role = "qualifier"
    for token in draft.names("measure"):
        if meanings.metrics(token) and not meanings.quantities(token):
            raise NotUnderstood(wording.say("not_placed", words=token.text))
        token.role = "qualifier" if rank and token is rank.by else "group"
    is_dated = draft.windows or any(map(is_calendar_word, draft.tokens.of_kind("value")))
    for token in draft.names("date") if not is_dated else ():
        token.role = "qualifier" if rank and token is rank.by else "group"
    return Shape(rows_of=table)


def _across(draft: Draft, meanings: Meanings) -> Literal["count", "avg"] | None:
    """ "How many teams have over 5 wins" and "average wins per team" are one figure each."""
    groups = draft.names("group")
    if any(token.function == "count" for token in groups):
        return "count"
    splits = [*groups, *([draft.grain] if draft.grain else [])]
    if draft.grain and draft.grain.function == "count":
        return "count"
    for token in draft.names("measure"):
        metrics = [meanings.definitions.metric(m) for m in meanings.metrics(token)]
        is_count = not metrics and meanings.names_table(token) and not meanings.can_measure(token)
        is_amount = is_count or any(map(meanings.definitions.is_amount, metrics))
        is_average = token.averaged or (token.function == "avg" and is_amount)
        if is_average and len(splits) == 1 and "per" in splits[0].lead:
            token.function = token.function if token.averaged else None
            token.averaged = False
            return "avg"
        if token.averaged:
            token.function = "avg"
            token.terms = tuple(term for term in token.terms if term.kind == "metric")
    return None
