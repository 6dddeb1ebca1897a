"""Reads "how many pilots" where pilots have no table: they are staff whose job is Pilot."""

from copy import copy

from sqlglot import exp

from steward.agent.parse.cues import Cues
from steward.agent.parse.meanings import Meanings, best
from steward.agent.parse.offers import doubt
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Token, Tokens, Value
from steward.agent.tasks.intent import Field
from steward.catalog.levels import is_level
from steward.catalog.terms import Fit, Term
from steward.catalog.words import name_key, name_words, value_key

CUES = Cues(__file__)


def read_counted_kinds(tokens: Tokens, parser: Parser) -> None:
    """Makes a value of the word that is counted, and puts what is counted after it."""
    meanings = parser.meanings
    counted = [tokens.after(word, "filler") for word in tokens.words("count")]
    if len(counted) != 1 or tokens.of_kind("date", "unknown"):
        return
    [token] = counted
    others = [name for name in tokens.of_kind("name") if name is not token]
    if not all(tokens.before(name, "filler").has("by", "each") for name in others):
        return
    if token.kind == "value":
        is_plural = name_key(name_words(token.text)) != value_key(token.text)
        values = list(token.values) if is_plural else []
    elif key := _foreign_key(token, meanings):
        values = _values_named_like(token, key, parser)
        is_alone = not (others or tokens.of_kind("value", "number") or tokens.words("by", "each"))
        if is_alone and not (len(values) == 1 and _says_kind(values[0].field, meanings)):
            _confirm_those_in_use(token, key, parser)
        values = values if is_alone else []
    else:
        return
    if len(values) != 1:
        return
    field, said = values[0].field, value_key(token.text)
    if not (term := _number_held(said, field, meanings)) and _says_kind(field, meanings):
        term = Term(said, "table", "", meanings.definitions.home(field), Fit.WHOLE)
    if term:
        things = copy(token)
        things.kind, things.values, things.terms = "name", (), (term,)
        token.kind, token.terms, token.values = "value", (), (values[0],)
        tokens.insert(tokens.index(token) + 1, things)


def _number_held(said: str, field: Field, meanings: Meanings) -> Term | None:
    """Returns the metric of how many there are, if the field is the kind in a table of levels."""
    definitions = meanings.definitions
    column, table = definitions.column(field), definitions.table(definitions.home(field))
    if column is None or field.via or meanings.has_own_way(field):
        return None
    words = {(word,) for word in name_words(column.plain_name or column.name)}
    if words.isdisjoint(CUES["kinds"] | CUES["types"]):
        return None
    numbers = [
        each.name
        for each in table.columns
        if is_level(table, each) and tuple(name_words(each.plain_name or each.name)) in CUES["held"]
    ]
    metrics = [
        metric.name
        for metric in meanings.view.metrics()
        if metric.table == table.name and metric.timing.level and not metric.hidden
        if isinstance(total := definitions.tree(metric.sql), exp.Sum)
        if isinstance(total.this, exp.Column) and [total.this.name] == numbers and not metric.filter
    ]
    return Term(said, "metric", "", metrics[0], Fit.WHOLE) if len(metrics) == 1 else None


def _says_kind(field: Field, meanings: Meanings) -> bool:
    """Whether it says what each row is. Three rows in the category Repair are not three repairs."""
    column = meanings.definitions.column(field)
    if column is None or field.via or meanings.has_own_way(field) or meanings.is_label(field):
        return False
    return any((word,) in CUES["kinds"] for word in name_words(column.plain_name or column.name))


def _foreign_key(token: Token, meanings: Meanings) -> Field | None:
    """Returns the key whose distinct values would be counted, if the word names things by it."""
    if token.kind != "name" or token.taught or meanings.metrics(token):
        return None
    fields = [] if meanings.names_table(token) else best(meanings.fields(token))
    if len(fields) != 1 or not meanings.joins(fields[0]):
        return None
    return None if meanings.asks_for_code(token, fields[0]) else fields[0]


def _values_named_like(token: Token, key: Field, parser: Parser) -> list[Value]:
    """Returns the values, in the key's own table, that are one of the words for the key."""
    meanings, finder = parser.meanings, parser.finder
    column, [join, *_] = meanings.definitions.column(key), meanings.joins(key)
    words = (token.text, join.role or "", *(column.synonyms if column else ()))
    found = finder.indexed({name_key(name_words(word)) for word in words})
    own = (
        value
        for values in found.values()
        for value in values
        if meanings.definitions.home(value.field) == join.one
    )
    return list(filter(None, map(finder.confirmed, own)))


def _confirm_those_in_use(token: Token, key: Field, parser: Parser) -> None:
    """Those whom no row names would be left out of the count, and those who have left be in it."""
    wording = parser.queries.wording
    rows = wording.plural(wording.table(parser.meanings.definitions.home(key)))
    parts = {"text": token.text, "rows": rows}
    options = {wording.say("kinds_in_use", **parts): True}
    with doubt():
        question = wording.say("kinds_unknown", **parts)
        wording.choices.pick(f"in_use:{value_key(token.text)}", question, options, confirm=True)
