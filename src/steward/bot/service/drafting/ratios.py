"""Proposes averages, rates and lengths of time, and formulas over the metrics that were saved."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import flags, status_of
from steward.bot.service.drafting.events import dated_events, punctuality
from steward.bot.service.drafting.money import kind_of, main_amount, money_columns
from steward.bot.service.drafting.proposal import Proposal, aggregate, formula
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import (
    ends_in,
    has,
    is_one_of,
    other_names,
    vocabulary,
    without,
)
from steward.catalog.model import Metric
from steward.catalog.terms import whole_keys
from steward.catalog.words import identifier_key, spoken


def ratios(thing: Thing) -> Iterator[Proposal]:
    if not thing.is_snapshot:
        yield from _average_amounts(thing)
        yield from _averages(thing)
        yield from _rates(thing)
        yield from _durations(thing)
        yield from _on_time(thing)
    yield from _quotients(thing)
    yield from _formulas(thing)


def metric_called(ground: Ground, word: str) -> Metric | None:
    found = [m for m in ground.view.metrics() if identifier_key(word) in whole_keys(m)]
    return found[0] if len(found) == 1 else None


def _average_amounts(thing: Thing) -> Iterator[Proposal]:
    """Yields the mean of each amount that has a metric, over the same rows."""
    ground, document, main = thing.ground, thing.document, main_amount(thing)
    for metric in ground.view.metrics():
        total = ground.queries.definitions.tree(metric.sql) if metric.table == thing.name else None
        if metric.format != "currency" or not isinstance(total, exp.Sum):
            continue
        names = [spoken(name) for name in (metric.name, *metric.synonyms)]
        is_worth = any(is_one_of(name, [f"{document.noun} value"]) for name in names)
        is_worth = is_worth or ("revenue" in names and not main and bool(kind_of(thing)))
        amount = sql.shortened(total.this, thing.name)
        is_own = isinstance(amount, exp.Column) and (not main or amount.name != main.name)
        if not (is_worth or (is_own and metric.timing.is_plain)):
            continue
        words = [f"average {name}" for name in names if _is_of_a_row(name) and not is_worth]
        words += _worth_words(document, names) if is_worth else []
        figure: exp.Expr = exp.Avg(this=amount)
        if is_worth and thing.header:
            figure = exp.Sum(this=amount) / sql.distinct(thing.header[0].many_columns[0])
        tree = ground.queries.definitions.tree
        where = [sql.shortened(tree(metric.filter), thing.name)] if metric.filter else []
        id = f"average:{metric.name}"
        time = sql.shortened(tree(metric.time), thing.name) if metric.time else thing.time
        yield aggregate(thing, id, words, "", figure, where, time=time, format="currency")


def _is_of_a_row(name: str) -> bool:
    """Whether its average is that of rows. "Average revenue" may be that of months."""
    everyday = (each.names for each in vocabulary().everyday.values())
    return ends_in(name, "money") and not any(ends_in(name, names) for names in everyday)


def _worth_words(document: Thing, names: list[str]) -> list[str]:
    endings = ["value", "amount", *(["size"] if document.is_one_of("deals") else [])]
    # "Average spend" is sooner that of a month than that of a row.
    endings += [] if ends_in(document.noun, "no_plural") else [""]
    words = [f"average {noun} {end}".strip() for noun in document.nouns[:3] for end in endings]
    if "revenue" in names:
        words += [f"average revenue per {document.noun}"]
    return words + (["aov"] if "revenue" in names and document.noun.endswith("order") else [])


def _averages(thing: Thing) -> Iterator[Proposal]:
    for column in thing.with_role("measure"):
        plain, figure = thing.subject(column, "units"), exp.Avg(this=sql.column(column.name))
        core = without(plain, "measures") or plain
        words = [core, f"{thing.noun} {core}", *other_names(core, "columns")]
        if column in money_columns(thing):
            if thing.span and has(plain, "pay"):
                words = [f"average {word}" for word in (*words, "salary")]
                text = f"the mean {plain} of the {thing.plural} that are active"
                keys = {"active": list(thing.span), "format": "currency"}
                yield aggregate(thing, f"average:{column.name}", words, text, figure, **keys)
        elif has(plain, "averaged") and thing.time:
            words += [f"{thing.noun} length"] if core == "duration" else []
            bare = [name for name in vocabulary().lists["indices"] if has(core, [name])]
            words = [*(f"average {word}" for word in words), *bare]
            text = f"the mean {plain} of {thing.plural}"
            found = aggregate(thing, f"average:{column.name}", words, text, figure)
            yield replace(found, column=column.name)


def _rates(thing: Thing) -> Iterator[Proposal]:
    status, marks = status_of(thing), flags(thing)
    where = thing.kept(with_undone=True)
    for listed, names in vocabulary().rates.items():
        values = listed.split(", ")
        marked = (test for name, test in marks.items() if is_one_of(name, values))
        on_status = status and status.test(values)
        if test := on_status or next(marked, None):
            words = [*names, *(f"{thing.noun} {name}" for name in names)]
            text = f"the share of all {thing.plural} that are {values[0]}"
            rows = where if on_status or is_one_of(values[0], "undone") else thing.kept()
            rows, note = [*rows, *(_never_void(thing) if rows is where else ())], ""
            if status and status.test("called_off") and is_one_of(values[0], "missed"):
                rows = [*rows, *status.without("called_off")]
                text = f"the share of {thing.plural} that are {values[0]}, of those not cancelled"
                note = f"It leaves out cancelled rows. To count them: {names[0]} where none"
            id, time, share = f"rate:{values[0]}", thing.date_for(test), sql.share(test)
            found = aggregate(thing, id, words, text, share, rows, time=time, format="percent")
            if time or not thing.time:  # by a date that those rows lack, every period has 0%
                yield replace(found, note=note)
    if status and (won := status.test("won")) and (lost := status.test("lost")):
        closed = (each.column.name for each in dated_events(thing) if each.verb == "closed")
        yield aggregate(
            thing,
            "rate:won",
            ["win rate"],
            f"the share of decided {thing.plural} that were won",
            sql.share(won),
            [*where, *_never_void(thing), exp.or_(won, lost)],
            time=next(map(sql.column, closed), thing.time),
            format="percent",
        )


def _never_void(thing: Thing) -> list[exp.Expr]:
    """Returns the conditions against void rows: a rate keeps failures, and not those."""
    status, own = status_of(thing), thing.kept(with_undone=True)
    tests = [
        test
        for test in thing.kept()
        if test not in own
        if any(has(node.name, "never_was") for node in test.find_all(exp.Column))
    ]
    return [*tests, *(status.without("never_was") if status else ())]


def _on_time(thing: Thing) -> Iterator[Proposal]:
    if found := punctuality(thing):
        event, test = found
        words = [f"on time {event.words.noun} {end}".strip() for end in ("rate", "percentage", "")]
        dates = [node.name for node in test.find_all(exp.Column)]
        yield aggregate(
            thing,
            "rate:punctual",
            [*words, "on time rate"],
            f"the share of {event.verb} {thing.plural} that were on time",
            sql.share(test),
            [*thing.kept(), *map(thing.happened, sorted(dates))],
            time=sql.column(event.column.name),
            format="percent",
        )


def _quotients(thing: Thing) -> Iterator[Proposal]:
    measures = [c for c in thing.with_role("measure") if not has(thing.words(c), "each")]
    for kind in vocabulary().quotients:
        sides = [[c for c in measures if has(thing.words(c), w)] for w in (kind.of, kind.over)]
        if all(len(side) == 1 for side in sides) and sides[0] != sides[1]:
            part, whole = (exp.Sum(this=sql.column(side[0].name)) for side in sides)
            text = " over ".join(thing.words(side[0]) for side in sides)
            keys = {"format": kind.format, "over_time": "sum" if thing.is_snapshot else ""}
            yield aggregate(thing, f"rate:{kind.names[0]}", kind.names, text, part / whole, **keys)


def _durations(thing: Thing) -> Iterator[Proposal]:
    start = thing.whole.column(thing.whole.time or "")
    if not (start and thing.sees(start.name)) or start.stored_as or start.kind == "text":
        return
    for end, _, event in dated_events(thing):
        if end == start or not event.verb or end.stored_as or end.kind == "text":
            continue
        dates = {"this": sql.column(end.name), "expression": sql.column(start.name)}
        unit = "days" if "date" in (start.kind, end.kind) else "hours"
        length: exp.Expr = exp.DateDiff(**dates, unit=exp.var("DAY"))
        if unit == "hours":
            length = exp.DateDiff(**dates, unit=exp.var("SECOND")) / exp.Literal.number("3600.0")
        words = [f"{event.noun} time", f"time to {event.verb}", f"{unit} to {event.verb}"]
        words += [f"{thing.noun} {event.noun} time", f"time to {event.noun}"]
        found = aggregate(
            thing,
            f"duration:{end.name}",
            [*(f"average {word}" for word in words), words[0]],
            f"the mean {unit} from {thing.words(start)} to {thing.words(end)}",
            exp.Avg(this=length),
            [*thing.kept(), thing.happened(end.name)],
            time=sql.column(end.name),
            unit=unit,
        )
        yield replace(found, column=end.name)


def _formulas(thing: Thing) -> Iterator[Proposal]:
    def own(word: str) -> exp.Column | None:
        metric = metric_called(thing.ground, word)
        return sql.column(metric.name) if metric and metric.table == thing.name else None

    if (revenue := own("revenue")) and (cost := own("cost of goods sold")):
        text = "Revenue less the cost of goods sold."
        yield formula(thing, "profit", ["gross profit", "profit"], text, revenue - cost, "currency")
        words, text = ["gross margin", "margin", "profit margin"], "Gross profit over revenue."
        yield formula(thing, "margin", words, text, (revenue - cost) / revenue, "percent")
    active, gone = own(f"active {thing.plural}"), own(f"churned {thing.plural}")
    if active and gone:
        opening = sql.column(f"opening_{active.name}")
        text = f"The {thing.plural} that ended in a period, over those active at its start."
        words = ["churn rate", f"{thing.noun} churn rate"]
        rate = formula(thing, "churn", words, text, gone / opening, "percent")
        part = {"of": active.name, "offset": "1 period", "hidden": True}
        yield replace(rate, parts={opening.name: part})
    if mrr := own("mrr"):
        words = ["arr", "annual recurring revenue"]
        yield formula(thing, "arr", words, "Twelve times MRR.", mrr * 12, "currency")
