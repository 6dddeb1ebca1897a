"""Limits an intent to one currency, splits it by currency, or makes sure that it has its rates."""

from collections import defaultdict
from typing import Any

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.exchange import date_of_rate
from steward.agent.queries.currencies.doubts import settle_doubts
from steward.agent.queries.currencies.lookups import (
    Amounts,
    amounts_of,
    held,
    how_many,
    look_up_rated_days,
    without_rate,
)
from steward.agent.queries.queries import Queries
from steward.agent.scope.currencies import MIXED, code_in
from steward.agent.scope.definitions import own_columns
from steward.agent.tasks.asking import AskBack, Declined
from steward.agent.tasks.intent import Field, Filter, Intent, Measure, swap_measure
from steward.agent.tasks.task import parts_of
from steward.agent.wording.wording import Wording
from steward.catalog.entries import ExchangeRates
from steward.catalog.units import minor_units, unit_named

Held = dict[str, list[Any]]  # by a currency's name, the cells that stand for it


def with_currencies_apart(queries: Queries, intent: Intent, *, as_table: bool) -> Intent:
    """Returns an intent in which no figure and no comparison mixes currencies.

    Unless its rows are shown `as_table`, it may be run for other dates and cannot take a split.
    """
    currencies = queries.scope.currencies
    amounts = amounts_of(queries, intent, in_period=as_table)
    if settle_doubts(queries, amounts):
        amounts = amounts_of(queries, intent, in_period=as_table)
    if not amounts:
        return intent
    columns = {each.currency for each in amounts}
    if rates := currencies.rates(columns):
        _check_rates(queries, intent, amounts, rates)
        _check_formulas(queries, intent)
        _warn_of_cents(queries, intent, amounts)
        return intent
    if not all(map(currencies.is_clear, columns)):
        _check_only_one(queries, amounts)
        return intent
    for table, column in columns:  # a reply may name its values
        queries.wording.cite(table, [column])
    found: Held = defaultdict(list)
    for value in dict.fromkeys(v for each in amounts for v in held(queries, intent, each)):
        found[_name(queries.wording, value)].append(value)
    # Where small groups are left out, every currency may be one, while their total is not.
    is_unseen = not found and queries.suppresses(intent)
    if is_unseen and any(how_many(queries, intent, each) > 1 for each in amounts):
        raise _unseen(queries.wording, amounts)
    intent, code = _apart(queries, intent, amounts, dict(sorted(found.items())), as_table)
    currencies.found |= dict.fromkeys(columns, code)
    _check_formulas(queries, intent)
    _warn_of_cents(queries, intent, amounts, list(found) if code == MIXED else [code])
    return intent


def _check_formulas(queries: Queries, intent: Intent) -> None:
    """A formula may set amounts in their rows' currency against others in a fixed one."""
    scope, wording = queries.scope, queries.wording
    for measure in (each for each in intent.measures if scope.currencies.columns_of(each)):
        parts = queries.definitions.aggregates(measure) if measure.metric else []
        forms = {scope.format_of(Measure(metric=part.name)) for part in parts}
        codes = {form.removeprefix("currency:") for form in forms if form.startswith("currency:")}
        if len((codes - {""}) | (forms & {MIXED})) > 1:
            raise AskBack(wording.say("currencies_in_formula", name=wording.measure(measure)))


def _warn_of_cents(
    queries: Queries, intent: Intent, amounts: list[Amounts], codes: list[str] | None = None
) -> None:
    """Payment systems keep whole yen in a column that they call cents."""
    definitions, wording = queries.definitions, queries.wording
    for each in amounts:
        columns = filter(None, map(definitions.column, each.columns))
        units = (unit_named(column.unit) for column in columns)
        if any(unit and unit.name == "cents" for unit in units):
            present = map(code_in, held(queries, intent, each)) if codes is None else codes
            if odd := sorted(set(present) & minor_units().keys()):
                if any(_is_unit_guessed(queries, field) for field in each.columns):
                    raise AskBack(wording.say("guess_no_cents", currencies=wording.listed(odd)))
                wording.note("currencies_no_cents", currencies=wording.listed(odd))


def _is_unit_guessed(queries: Queries, field: Field) -> bool:
    table = queries.view.whole_table(field.table) if field.table else None
    findings = table.open_findings if table else []
    return any(each.kind == "scale" and field.name in each.columns for each in findings)


def _apart(
    queries: Queries, intent: Intent, amounts: list[Amounts], found: Held, as_table: bool
) -> tuple[Intent, str]:
    """Also returns the currency of its figures."""
    wording = queries.wording
    chosen = _named_in_tests(wording, intent, found)
    # Where small groups are left out, a small currency would not be found, and yet be added.
    may_hide_one = queries.suppresses(intent) and bool(found)
    if len(found) < 2 and not may_hide_one:
        code = next((code_in(cells[0]) for cells in found.values() if cells[0]), None)
        is_unseen = not found and queries.suppresses(intent)
        default = "" if is_unseen else queries.view.conventions.currency or ""
        return intent, default if code is None else code
    field = _shared_field(queries, intent, amounts)
    own = {} if field else _own_fields(queries, intent, found)
    is_open = as_table and not chosen and len(found) > 1
    if field and is_open and _can_split(queries, intent, field):
        wording.note("currencies_split", currencies=wording.listed(found))
        return _split(queries, intent, field), MIXED
    text = wording.say("currencies_which", currencies=wording.listed(found))
    key = f"currency:{amounts[0].currency.table}"
    chosen = chosen or wording.choices.pick(key, text, {name: name for name in found})
    if others := [name for name in found if name != chosen]:
        wording.note("currencies_left_out", currencies=wording.listed(others, "or"))
    for measure, its_field in own.items():
        filters = (*measure.filters, _only(its_field, found[chosen]))
        intent = swap_measure(intent, measure, measure.model_copy(update={"filters": filters}))
    if field:
        queries.scope.currencies.chosen.add(only := _only(field, found[chosen]))
        filters = tuple(dict.fromkeys((*intent.filters, only)))
        intent = intent.model_copy(update={"filters": filters})
    return intent, code_in(found[chosen][0])


def _only(field: Field, cells: list[Any]) -> Filter:
    values = tuple(cell for cell in cells if cell is not None)
    return Filter(field=field, values=values) if values else Filter(field=field, test="missing")


def _name(wording: Wording, cell: object) -> str:
    if cell is None:
        return wording.say("currencies_none")
    return code_in(cell) or str(cell).strip() or wording.say("currencies_blank")


def _units_of_tests(intent: Intent) -> list[str]:
    own = (condition for measure in intent.measures for condition in measure.filters)
    units = [*(f.unit for f in (*intent.filters, *own)), *(t.unit for t in intent.thresholds)]
    return list(dict.fromkeys(filter(None, units)))


def _named_in_tests(wording: Wording, intent: Intent, found: Held) -> str:
    """Returns the currency of "over €500". Only amounts in it can be compared with that."""
    chosen = set()
    for said in _units_of_tests(intent) if found else ():
        unit = unit_named(said)
        fitting = [code for code in (unit.currencies if unit else ()) if code in found]
        if not fitting and any(map(code_in, found)):
            names = {"unit": said, "currencies": wording.listed(found)}
            raise AskBack(wording.say("currencies_other", **names))
        if len(fitting) > 1:
            text = wording.say("currencies_which", currencies=wording.listed(fitting))
            fitting = [wording.choices.pick(f"currency:{said}", text, {c: c for c in fitting})]
        chosen.update(fitting)
    if len(chosen) > 1:
        raise AskBack(wording.say("currencies_cannot", currencies=wording.listed(sorted(chosen))))
    return next(iter(chosen), "")


def _shared_field(queries: Queries, intent: Intent, amounts: list[Amounts]) -> Field | None:
    """Returns the one currency column by which all the measures can be split or limited."""
    definitions = queries.definitions
    field, *others = dict.fromkeys(each.field for each in amounts)
    tables = [table for measure in intent.measures for table in definitions.tables(measure)]
    for dimension in queries.view.dimensions():  # its `also` says that the others are alike
        alike = {dimension.column, *dimension.also}
        if alike >= {each.currency for each in amounts}:
            field, others = Field(name=dimension.name), []
    return None if others or not all(definitions.reaches(t, field) for t in tables) else field


def _own_fields(queries: Queries, intent: Intent, found: Held) -> dict[Measure, Field]:
    """Returns each measure's own currency column, or says that some amounts have none."""
    definitions, currencies = queries.definitions, queries.scope.currencies
    own = {}
    is_tested = any(currencies.columns_of(each.field) for each in parts_of(intent, Filter))
    is_possible = not (is_tested or intent.against_target)
    for measure in intent.measures:
        for table, name in (columns := currencies.columns_of(measure)):
            field = own[measure] = Field(table=table, name=name)
            is_reached = all(definitions.reaches(t, field) for t in definitions.tables(measure))
            is_possible = is_possible and is_reached and len(columns) == 1
    if not (own and is_possible):
        names = queries.wording.listed(found)
        raise AskBack(queries.wording.say("currencies_cannot", currencies=names))
    return own


def _can_split(queries: Queries, intent: Intent, field: Field) -> bool:
    """A share, a threshold or one figure over the groups would bring the currencies together."""
    if not intent.measures or intent.share or intent.across or intent.thresholds:
        return False
    others = [group for group in intent.groups if not queries.definitions.same(group, field)]
    return not intent.ranking or bool(intent.ranking.limit and (others or intent.grain))


def _split(queries: Queries, intent: Intent, field: Field) -> Intent:
    field = next((g for g in intent.groups if queries.definitions.same(g, field)), field)
    ranking = intent.ranking
    if ranking:
        ranking = ranking.model_copy(update={"within": tuple({*ranking.within, field})})
    groups = tuple(dict.fromkeys((*intent.groups, field)))
    return intent.model_copy(update={"groups": groups, "ranking": ranking})


def _check_only_one(queries: Queries, amounts: list[Amounts]) -> None:
    """Someone who cannot read the currency gets a figure only if all rows have the same."""
    index = queries.access.catalog.values
    known = [index.some(each.currency, 2) for each in amounts]
    if not all(known) or len({value for values in known for value in values}) > 1:
        raise _unseen(queries.wording, amounts)


def _unseen(wording: Wording, amounts: list[Amounts]) -> Declined:
    name = wording.field(amounts[0].columns[0])
    return Declined("masked", wording.say("currencies_unseen", name=name))


def _check_rates(
    queries: Queries, intent: Intent, amounts: list[Amounts], rates: ExchangeRates
) -> None:
    wording, own = queries.wording, queries.view.conventions.currency or ""
    _named_in_tests(wording, intent, {own: [own]})
    look_up_rated_days(queries, rates)
    for each in amounts:
        lacking = without_rate(queries, intent, each, rates)
        if lacking is not None:
            names = sorted({_name(wording, cell) for cell in lacking})
            which = wording.listed(names) or wording.say("currencies_some")
            table = wording.table(rates.table)
            raise AskBack(wording.say("currencies_no_rate", currencies=which, own=own, table=table))
    table = wording.table(rates.table)
    if not rates.date:
        wording.note("currencies_converted", own=own, table=table)
        return
    for each in amounts:
        time = each.rows.rate_date or date_of_rate(
            Compilation(wording), each.rows.table, each.currency
        )
        columns = own_columns(queries.definitions.tree(time))
        dates = [wording.field(Field(table=node.table, name=node.name)) for node in columns]
        date = wording.listed(dates) or time
        wording.note("currencies_converted_by_date", own=own, table=table, date=date)
