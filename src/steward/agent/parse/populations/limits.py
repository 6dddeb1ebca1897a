"""Settles what a bare limit, as in "bills over 100", is a limit on."""

from steward.agent.parse.draft import Draft, NamedSet
from steward.agent.parse.meanings import Meanings, is_quantity
from steward.agent.parse.offers import Unplaced
from steward.agent.scope.definitions import own_columns
from steward.agent.scope.known import MAX_TABLES
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import Table
from steward.catalog.terms import Fit, Term
from steward.catalog.words import value_key


def settle_limits(wording: Wording, meanings: Meanings, draft: Draft) -> None:
    """Makes each a condition on a column, a threshold on groups, or a set."""
    for named in [each for each in draft.sets if each.is_open]:
        amount, noun = _amount(wording, meanings, named), named.token
        for blank in named.tested:
            blank.function = None
        if isinstance(amount, Field):
            _as_conditions(wording, draft, named, amount)
            continue
        for blank in named.tested:
            blank.taught = amount
        is_alone = draft.tokens.of_kind("name") == [noun] and not (draft.grain or draft.rank)
        is_figure = noun.function or draft.marks & {"figure", "share"}
        if is_alone and noun.role != "condition" and not is_figure:
            noun.role = "group"  # so each one's total is shown
            _put_back(draft, named)
            for blank in named.tested:
                blank.role = "measure"


def _as_conditions(wording: Wording, draft: Draft, named: NamedSet, column: Field) -> None:
    noun = named.token
    if named.window or (noun.negated and named.tested[1:]):
        raise NotUnderstood(wording.say("own_conditions"))
    for blank in named.tested:
        blank.terms = (Term("", "column", column.table, column.name, Fit.WHOLE),)
        blank.role, blank.negated = "condition", blank.negated != noun.negated
    _put_back(draft, named)
    if noun.role == "condition" and not draft.is_set(noun):
        noun.role, noun.negated = "qualifier", False
    elif noun.negated:  # it would leave out those that are in the set, whatever their value
        raise NotUnderstood(wording.say("excluded_what"))


def _put_back(draft: Draft, named: NamedSet) -> None:
    after = draft.tokens.index(named.token) + 1
    draft.tokens[after:after] = named.tested
    draft.sets.remove(named)


def _amount(wording: Wording, meanings: Meanings, named: NamedSet) -> Field | Measure:
    """Returns a column of the things' own, or a measure to total for each. It asks if in doubt."""
    noun = named.token
    subjects = meanings.subjects(noun)
    if len(subjects) != 1:
        raise Unplaced(wording, [noun])
    table = wording.definitions.table(subjects[0])
    columns = [] if named.is_money else _quantities(table)
    totals = _totals(meanings, table, columns) if len(table.key) == 1 else []
    options: dict[str, Field | Measure] = {
        wording.say("limit_total", name=wording.measure(total)): total for total in totals
    }
    options |= {wording.say("limit_own_value", name=wording.field(c)): c for c in columns}
    if not options:
        raise Unplaced(wording, [noun])
    # "Members over 60" may speak of something that the data does not hold.
    is_named = table.label or any(column.pii for column in table.columns)
    is_money = all(wording.definitions.metric(total).format == "currency" for total in totals)
    is_doubtful = not is_money if named.is_money else bool(is_named)
    key, text = f"limit:{value_key(noun.text)}", wording.say("limit_of_what", text=noun.text)
    return wording.choices.pick(key, text, options, confirm=is_doubtful, model_first=True)


def _quantities(table: Table) -> list[Field]:
    keys = {*table.key, *(name for join in table.joins for name in join.many_columns)}
    columns = (column for column in table.columns if column.name not in keys)
    return [Field(table=table.name, name=column.name) for column in columns if is_quantity(column)]


def _totals(meanings: Meanings, table: Table, offered: list[Field]) -> list[Measure]:
    """Returns the sums that each of the table's rows has: of money, if there are any such."""
    definitions, view = meanings.definitions, meanings.view
    key = Field(table=table.name, name=table.key[0])
    sums = []
    for metric in view.metrics():
        measure = Measure(metric=metric.name)
        parts = definitions.aggregates(measure)
        counts = any(definitions.function(part) in ("count", "distinct") for part in parts)
        is_plain = all(part.timing.is_plain and not part.among for part in parts)
        belongs = all(view.routes(part.table or "", table.name) for part in parts)
        if belongs and is_plain and not counts and definitions.is_additive(metric):
            sums.append(measure)
    if not sums:
        children = (name for name in view.likely_tables(MAX_TABLES) if name != table.name)
        owned = [name for name in children if definitions.reaches(name, key)]
        columns = (column for name in owned for column in _quantities(definitions.table(name)))
        return [Measure(function="sum", of=column) for column in columns]
    money = [measure for measure in sums if definitions.metric(measure).format == "currency"]
    return [measure for measure in money or sums if not _repeats(meanings, measure, offered)]


def _repeats(meanings: Meanings, measure: Measure, columns: list[Field]) -> bool:
    """Whether it only adds up one of the columns."""
    tree = meanings.definitions.tree(meanings.definitions.metric(measure).sql)
    read = {Field(table=node.table, name=node.name) for node in own_columns(tree)}
    return len(read) == 1 and read.issubset(columns)
