"""Dates a question by the status in it: "canceled in May" is not "started in May"."""

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.row_dates import own_time
from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues
from steward.agent.parse.draft import Draft
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.tokens import Token
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef
from steward.catalog.words import fold, name_words, value_key

CUES = Cues(__file__)
_STEM = 5  # letters that "canceled" shares with `cancellation_date`


def dated_by_status(wording: Wording, meanings: Meanings, draft: Draft, query: Query) -> Query:
    """Returns the query with the date on which its status came about, or asks which that is."""
    if query.dated_by or not (draft.windows or draft.grain):
        return query
    for token in draft.tokens:
        is_condition = token.kind == "value" or (token.role == "condition" and not token.test)
        is_verb = _is_ending(token) or token.text.lower().endswith("ed")
        # In "where status is canceled in May", the word is just a value.
        if is_condition and not is_verb:
            is_verb = bool(_found_dates(wording, _table_of(meanings, query, token), token))
        is_said = is_condition and is_verb and not (token.negated or token.owner or token.missing)
        if is_said and (date := _date_of(wording, meanings, draft, query, token)):
            return query.model_copy(update={"dated_by": date})
    return query


def is_date_of_status(wording: Wording, date: Field, status: Token) -> bool:
    """Whether ingest saw that the date and the status go together, so that they mean the same."""
    column = wording.definitions.dimension(date).column
    found = _found_dates(wording, column.table, status) if column else {}
    return column is not None and found.get(column) in ("supported", "confirmed")


def _date_of(
    wording: Wording, meanings: Meanings, draft: Draft, query: Query, verb: Token
) -> Field | None:
    """Returns None where the query's own date stays."""
    usual, table = _usual_date(wording, query), _table_of(meanings, query, verb)
    if not (usual and table) or _names(usual, verb):
        return None
    own = wording.definitions.table(table).columns
    if not any(meanings.is_time(Field(table=table, name=column.name)) for column in own):
        table = usual.table  # the status is only named in a table of its own
    columns = (ColumnRef(table, column.name) for column in wording.definitions.table(table).columns)
    dates = [c for c in columns if c != usual and meanings.is_time(meanings.field_of(c))]
    ends = [c for c in dates if _is_ending(verb) and (_has(c, "end_dates") or _has(c, "ending"))]
    found = _found_dates(wording, table, verb)
    if found.get(usual) in ("supported", "confirmed"):
        return None
    guessed = [date for date in dates if _names(date, verb)] or ends
    named = [date for date in dates if found.get(date, "denied") != "denied"]
    named = named or [date for date in guessed if date not in found]
    standing = found.get(named[0]) if len(named) == 1 else None
    is_dated = _stands_by_period(draft, verb)
    is_count = not any(measure.metric or measure.of for measure in query.measures)
    if is_dated and _is_ending(verb) and _has(usual, "end_dates") and not named:
        return None

    def name(date: ColumnRef) -> str:
        return wording.field(meanings.field_of(date))

    is_ruled = standing == "confirmed" and is_count and _is_ending(verb)
    if (is_dated or is_ruled) and len(named) == 1 and standing != "unsure":
        wording.note("verb_dated_by", verb=verb.text, date=name(named[0]))
        return meanings.field_of(named[0])
    # "Canceled plans in May" may have started then, or ended. Few other statuses leave that open.
    is_end_of_a_start = _is_ending(verb) and _has(usual, "start_dates")
    if not (is_dated or (is_end_of_a_start and named) or (standing and is_count)):
        return None
    others = named or [date for date in dates if _has(date, "change_dates")]
    parts = {"verb": verb.text, "table": wording.table(table), "date": name(usual)}
    if not (others or is_end_of_a_start):
        wording.note("verb_not_dated", **parts)
        return None
    text = wording.say("verb_which_date" if others else "verb_has_no_date", **parts)
    options = {name(date): date for date in (*others, usual)}
    chosen = wording.choices.pick(f"verb:{value_key(verb.text)}", text, options, confirm=True)
    return None if chosen == usual else meanings.field_of(chosen)


def _found_dates(wording: Wording, name: str | None, verb: Token) -> dict[ColumnRef, str]:
    """Returns the dates that ingest tied to the word's status, each with how that stands."""
    table = wording.view.whole_table(name) if name else None
    if table is None:
        return {}
    said = {value_key(str(each)) for value in verb.values for each in value.values}
    rulings = {True: "confirmed", False: "denied"}
    return {
        ColumnRef(table.name, finding.columns[0]): rulings[table.settled[finding.name]]
        if finding.name in table.settled
        else ("supported" if finding.supported else "unsure")
        for finding in table.findings
        if finding.kind == "dated_by" and said.intersection(map(value_key, finding.values))
    }


def _usual_date(wording: Wording, query: Query) -> ColumnRef | None:
    """Returns the column by which all the query's rows go, unless it is told otherwise."""
    definitions = wording.definitions
    measures = query.measures or ([Measure(rows_of=query.rows_of)] if query.rows_of else [])
    metrics = [metric for measure in measures for metric in definitions.aggregates(measure)]
    times = {own_time(Compilation(wording), metric) for metric in metrics}
    if len(times) != 1 or not all(metric.timing.is_plain for metric in metrics):
        return None
    columns = own_columns(definitions.tree(times.pop()))
    is_seen = len(columns) == 1 and wording.view.column(columns[0].table, columns[0].name)
    return ColumnRef(columns[0].table, columns[0].name) if is_seen else None


def _table_of(meanings: Meanings, query: Query, verb: Token) -> str | None:
    """Returns the table of the status, if the query keeps that status alone."""
    fields = [value.field for value in verb.values] or meanings.flags(verb)
    for condition in query.filters:
        spellings = {value_key(str(value))[:_STEM] for value in condition.values}
        if condition.field in fields and len(spellings) == 1:
            return meanings.definitions.home(condition.field)
    return None


def _stands_by_period(draft: Draft, verb: Token) -> bool:
    """Whether the period or the step is said of the word, as in "canceled by month"."""
    after = draft.tokens.after(verb, "prep", "by", "each", "between", "since", "before", "after")
    return after.date is not None or after.kind == "grain"


def _is_ending(verb: Token) -> bool:
    return tuple(ATOM.findall(fold(verb.text))) in CUES["ending"]


def _names(date: ColumnRef, verb: Token) -> bool:
    stem = value_key(verb.text).removesuffix("ed")[:_STEM]
    return len(stem) > 2 and any(word.startswith(stem) for word in name_words(date.column))


def _has(date: ColumnRef, cue: str) -> bool:
    words = f" {' '.join(name_words(date.column))} "
    return any(f" {' '.join(phrase)} " in words for phrase in CUES[cue])
