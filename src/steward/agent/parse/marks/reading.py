"""Reads "including test accounts" and "deleted accounts" by the findings that mark such rows."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from steward.agent.parse.cues import Cues
from steward.agent.parse.parser import Parsed
from steward.agent.parse.tokens import Token
from steward.agent.queries.guesses.asking import INCLUDE, LEAVE_OUT, take_choice
from steward.agent.queries.guesses.ended import ended_rule
from steward.agent.queries.guesses.rules import Rule, is_readable, rules_for
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Filter
from steward.agent.tasks.query import Query
from steward.catalog.words import name_words, value_key

if TYPE_CHECKING:
    from steward.agent.parse.message import Message

CUES = Cues(__file__)
_KINDS = ("deleted_rows", "test_rows", "void_rows", "span", "versions")
_STEM = 5  # letters that "canceled" shares with "cancelled"


class _Mark(NamedTuple):
    word: str
    kind: str  # empty for a word that can only be a value or a column's
    tables: tuple[str, ...] = ()  # that it is said of


def read_with_marks(
    message: "Message", last: Query | None, read: Callable[["Message"], Parsed]
) -> Parsed:
    """Returns what `read` makes of the message, or else of it without its words for such rows."""
    parsed = _read(message, last, read)
    if last and parsed.is_edit:  # "by region" still includes what the last question did
        said = {key: each for key, each in last.choices.items() if key.startswith("rows:")}
        message.wording.choices.restore(said)
    return parsed


def _read(message: "Message", last: Query | None, read: Callable[["Message"], Parsed]) -> Parsed:
    try:
        return read(message)
    except NotUnderstood:
        with suppress(NotUnderstood):
            if parsed := _with_choice(message, last, read) or _only_marked(message, read):
                return parsed
        raise


def _with_choice(
    message: "Message", last: Query | None, read: Callable[["Message"], Parsed]
) -> Parsed | None:
    rest, queries = message.copy(), message.parser.queries
    chosen = LEAVE_OUT if rest.find(CUES[LEAVE_OUT]) else INCLUDE
    if not (cue := rest.take(CUES[chosen])):
        return None
    marks = _take_marks(rest, cue.end)
    if not marks:
        return None
    is_bare = all(token.has("filler", "and", "again") for token in rest.tokens())
    parsed = Parsed(last, is_edit=True) if last and is_bare else read(rest)
    rules = _rules(queries, parsed.query)
    named = [[rule for rule in rules if _is_called(rule, mark)] for mark in marks]
    if not all(named):
        return None
    for rule in (rule for each in named for rule in each):
        # One word brings back no other status that the same rule leaves out.
        if chosen == INCLUDE and _statuses(rule) - _statuses(rule, *marks):
            return None
    for rule in (rule for each in named for rule in each):
        take_choice(queries, rule, chosen)
    return parsed


def _take_marks(message: "Message", start: int) -> list[_Mark]:
    """Takes out a list such as "test and deleted accounts" that begins at this character."""
    marks: list[_Mark] = []
    while True:
        tail = message.part(start)
        token = next((each for each in tail.tokens() if not each.has("article")), None)
        if token is None:
            return marks
        mark, end = _mark_at(tail, token)
        tables = tuple(message.parser.meanings.tables(token))
        ones = tail.find(CUES["ones"], among_names=True)
        if mark:
            marks.append(mark)
        elif marks and tables:
            marks = [each._replace(tables=each.tables or tables) for each in marks]
        elif marks and ones and ones.start == token.start:
            end = ones.end
        elif not (marks and (token.has("and", "or") or token.text == ",")):
            return marks
        message.remove(start, end)
        start = end


def _mark_at(message: "Message", token: Token) -> tuple[_Mark | None, int]:
    """Also returns where it ends, or else where the token does."""
    for kind in _KINDS:
        cue = message.find(CUES[kind], among_names=True)
        if cue and cue.start == token.start:
            return _Mark(message.text[cue.start : cue.end], kind), cue.end
    is_word = token.kind in ("value", "unknown")
    return (_Mark(token.text, "") if is_word else None), token.end


def _only_marked(message: "Message", read: Callable[["Message"], Parsed]) -> Parsed | None:
    """Reads "deleted accounts", where a date or a value that is spelt otherwise marks them."""
    rest, queries = message.copy(), message.parser.queries
    cues = ((kind, rest.take(CUES[kind], among_names=True)) for kind in _KINDS[:3])
    kind, cue = next(((kind, cue) for kind, cue in cues if cue), ("", None))
    if cue is None or message.tokens().words("not", "and", "or", "versus", "share"):
        return None
    noun = next(iter(rest.part(cue.end).tokens()), None)
    tables = tuple(message.parser.meanings.tables(noun)) if noun else ()
    if not tables:
        return None
    parsed, mark = read(rest), _Mark(message.text[cue.start : cue.end], kind, tables)
    query = parsed.query
    rules = [rule for rule in _rules(queries, query) if _is_called(rule, mark)]
    if len(rules) != 1 or query.share or query.measures[1:]:
        return None
    [rule] = rules
    column = queries.view.column(rule.table.name, rule.columns[0])
    field = Field(table=rule.table.name, name=rule.columns[0])
    if column is None or rule.columns[1:] or (rule.finding and rule.finding.reads):
        return None
    if statuses := _statuses(rule, mark):
        known = queries.catalog_rules.disclosure.knows
        if not all(known(rule.reference, value) for value in statuses):
            return None
        condition = Filter(field=field, values=tuple(sorted(statuses)))
    elif column.kind == "boolean":
        condition = Filter(field=field, values=(True,))
        if not _names_column(rule, mark):  # `is_live` marks deleted rows the other way round
            return None
    elif column.kind in ("date", "timestamp", "instant"):
        condition = Filter(field=field, test="missing", negated=True)
        if (query.period or query.grain) and not query.dated_by and not rule.route:
            query = query.model_copy(update={"dated_by": field})
    else:
        return None
    filters = (*query.filters, condition)
    return parsed._replace(query=query.model_copy(update={"filters": filters}))


def _rules(queries: Queries, query: Query) -> list[Rule]:
    """Returns the rules that may limit the query, of those that the asker can know."""
    scope, bare = queries.scope, [each for each in query.measures if not each.metric]
    if len(bare) < len(query.measures):
        return []
    homes = {table for each in bare for table in scope.definitions.tables(each)} or {query.rows_of}
    rules = [rule for home in filter(None, homes) for rule in rules_for(scope, home)]
    rules += filter(None, (ended_rule(scope, home, None) for home in filter(None, homes)))
    return [rule for rule in rules if is_readable(scope, rule)]


def _is_called(rule: Rule, mark: _Mark) -> bool:
    if mark.tables and rule.table.name not in mark.tables:
        return False
    if rule.kind == "void_rows" or not rule.kind:
        return bool(_statuses(rule, mark)) or _names_column(rule, mark)
    return rule.kind == mark.kind or _names_column(rule, mark)


def _names_column(rule: Rule, mark: _Mark) -> bool:
    return any(_is_alike(word, mark.word) for word in name_words(rule.columns[0]))


def _statuses(rule: Rule, *marks: _Mark) -> set[str]:
    """Returns the statuses that the rule leaves out: all, or those that the words name."""
    values = rule.finding.values if rule.finding and rule.kind == "void_rows" else ()
    texts = values or (() if rule.finding else rule.texts)
    return {v for v in texts if not marks or any(_is_alike(v, mark.word) for mark in marks)}


def _is_alike(one: str, other: str) -> bool:
    return len({value_key(word).removesuffix("ed")[:_STEM] for word in (one, other)}) == 1
