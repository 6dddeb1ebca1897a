"""Proposes the amounts of money and the levels that a business follows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import status_of
from steward.bot.service.drafting.events import dated_events
from steward.bot.service.drafting.proposal import Proposal, aggregate
from steward.bot.service.drafting.spans import ever_ran
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import (
    Amounts,
    ends_in,
    has,
    is_one_of,
    other_names,
    plural,
    vocabulary,
    without,
)
from steward.catalog.levels import is_level
from steward.catalog.model import Column
from steward.catalog.units import unit_named


def amounts(thing: Thing) -> Iterator[Proposal]:
    if thing.is_snapshot:
        yield from _levels(thing)
    yield from _recurring(thing)
    if not (thing.time or thing.header) or _is_price_list(thing):
        return
    main = main_amount(thing)
    for column in filter(lambda each: _adds_up(thing, each), money_columns(thing)):
        yield _sum_of(thing, column, is_main=column == main)
    if main:
        yield from _by_status(thing, main)
    yield from _net_of_discount(thing)
    yield from _from_quantities(thing, has_total=main is not None)


def _is_price_list(thing: Thing) -> bool:
    """Whether its rows are versions that others look up by date, so that none is an event."""
    things = thing.ground.things.values()
    return any(join.valid and to is thing for each in things for join, to in each.parents)


def money_columns(thing: Thing) -> list[Column]:
    def is_money(column: Column) -> bool:
        unit, words = unit_named(column.unit), thing.words(column)
        if column.currency or (unit and unit.kind not in ("number", "scale")):
            return not unit or unit.kind == "money"
        return has(words, "money") and not ends_in(words, "not_money")

    return list(filter(is_money, thing.with_role("measure")))


def main_amount(thing: Thing) -> Column | None:
    """Returns the column that holds what a row is worth, if just one does."""
    columns = [column for column in money_columns(thing) if _adds_up(thing, column)]
    own = thing.document.noun.split()
    found = [c for c in columns if not without(thing.subject(c, "amount", "units"), own)]
    totals = [column for column in found if has(thing.words(column), ["total"])]
    found = totals or found
    return found[0] if len(found) == 1 else None


def kind_of(thing: Thing) -> Amounts | None:
    """Returns what sort of document a row is, or is a line of."""
    nouns = (without(thing.noun, "lines"), thing.document.noun)
    if thing.is_one_of("payments") and (
        has(thing.noun, "paid_out") or any(to.is_one_of("paid_out") for _, to in thing.parents)
    ):
        nouns = ("payout", "payout")
    return next((k for n in nouns for k in vocabulary().amounts if ends_in(n, k.tables)), None)


def _adds_up(thing: Thing, column: Column) -> bool:
    words = thing.subject(column, "units")
    if is_level(thing.whole, column) or has(words, "each") or has(words, "pay"):
        return False
    if has(thing.words(column), ["unit price", "unit cost", "per"]):
        return False  # the table's own name may have taken half of that
    if has(words, ["balance"]) and not thing.is_one_of("bills"):
        return False  # it may be what was left after each movement
    is_for_each = is_one_of(words, "price") or is_one_of(words, "unit_cost")
    return not (has(words, "recurring") or (is_for_each and _column(thing, "quantity")))


def _column(thing: Thing, kind: str) -> Column | None:
    found = [
        column
        for column in thing.with_role("measure")
        if is_one_of(without(thing.words(column), "units"), kind)
        or is_one_of(thing.subject(column, "units"), kind)
        if kind != "quantity" or column not in money_columns(thing)
    ]
    return found[0] if len(found) == 1 else None


def _counted(thing: Thing) -> list[exp.Expr]:
    """Returns the conditions on rows whose money counts, even if ingest saw no undone rows."""
    kept, status = thing.kept(), status_of(thing)
    known = {name for finding in thing.whole.findings for name in finding.columns[:1]}
    known |= {read.column for read in (*thing.whole.default_reads, *thing.whole.filter_reads)}
    if status and status.column.name not in known:
        kept += status.without("undone")
    return [*kept, *gone_through(thing)]


def gone_through(thing: Thing) -> list[exp.Expr]:
    """Returns the condition that leaves out payments that are still on their way."""
    status = status_of(thing)
    return status.without("not_yet") if status and thing.is_one_of("payments") else []


def _total(
    thing: Thing, id: str, words: Iterable[str], text: str, amount: exp.Expr, **keys: Any
) -> Proposal:
    where = [*_counted(thing), *keys.pop("only", ())]
    total = exp.Sum(this=amount)
    return aggregate(thing, id, words, text, total, where, format="currency", **keys)


def _document_words(thing: Thing) -> list[str]:
    """Returns the names for what the rows of a table are worth."""
    document, kind = thing.document, kind_of(thing)
    topic = document.noun.rpartition(" ")[0]
    patterns = [*(kind.names if kind else ()), "{thing} amount", "{thing} value"]
    patterns += ("value of {things}", "amount of {things}")
    if thing.header and main_amount(document):  # the header's own total has those names
        return [f"{thing.noun} amount", f"{thing.noun} value", f"{thing.noun} revenue"]
    return [
        pattern.format(thing=noun, things=plural(noun), topic=topic)
        for noun in document.nouns[:2]
        for pattern in patterns
        if topic or "{topic}" not in pattern
        if not (pattern == "{things}" and topic and noun != document.noun)
    ]


def _sum_of(thing: Thing, column: Column, *, is_main: bool) -> Proposal:
    plain = without(thing.words(column), "units") or "amount"
    core = without(thing.subject(column, "units"), "amount") or plain
    means = (word for word, each in vocabulary().everyday.items() if has(core, each.columns))
    meaning, kind = next(means, ""), kind_of(thing)
    if is_main:
        words = [*_document_words(thing), plain if has(plain, [thing.noun]) else ""]
        meaning = kind.means if kind else "" if thing.is_one_of("deals") else "revenue"
    else:
        own = core if has(core, "money") and not core.endswith(("ed", "paid")) else f"{core} amount"
        own = plain if has(plain, "money") and not has(core, "money") and " " in plain else own
        words = [own, plain, f"{core} amount", f"amount {core}" if own != core else ""]
        words += other_names(core, "columns")
        words += (f"{n} {own}" for n in (thing.document.noun, thing.noun) if not has(own, [n]))
        if is_one_of(core, "vague"):  # many things have a cost or a fee, and people say whose
            topics = [*vocabulary().topics.get(thing.noun, ()), *thing.nouns[:2]]
            words = [f"{topic} {core}" for topic in topics]
        elif is_one_of(own, ["refund", "tip", "discount", "commission"]):
            words = [plural(own), *words]
        words += [core] if core.endswith("ed") else []
        words += [f"{core} collected", f"{core} charged"] if ends_in(core, "charged") else []
        if (topic := core.removesuffix(" cost")) != core:
            words += [f"{topic} spend", f"spent on {topic}"]
        if is_one_of(core, ["net", "gross", "subtotal"]) and kind:
            meaning, document = kind.means, thing.document
            words = [f"{core} {document.noun} amount", *words]
            words += [f"{core} {plural(noun)}" for noun in document.nouns[:2]]
            # An order may never be billed, so its value is not yet a sale.
            is_sale = meaning == "revenue" and not document.is_one_of("promises")
            words += [f"{core} {meaning}", f"{core} sales"] if is_sale else []
    everyday = [name for each in vocabulary().everyday.values() for name in each.names]
    words = [word for word in words if word and not is_one_of(word, everyday)]
    found = _total(thing, f"sum:{column.name}", words, "", sql.column(column.name))
    return replace(found, column=column.name, means=meaning)


def _net_of_discount(thing: Thing) -> Iterator[Proposal]:
    """Yields the amount less its discount, where no column holds that."""
    columns = {without(thing.subject(c, "units"), "amount"): c for c in money_columns(thing)}
    gross, discount = columns.get("gross") or columns.get("subtotal"), columns.get("discount")
    if gross and discount and "net" not in columns and gross.unit == discount.unit:
        amount = sql.column(gross.name) - sql.or_zero(sql.column(discount.name))
        words = [f"net {without(thing.noun, 'lines')} amount", "net amount"]
        found = _total(
            thing, "sum:net", words, "the amount less discounts", amount, unit=gross.unit
        )
        yield replace(found, means="revenue")


def _by_status(thing: Thing, amount: Column) -> Iterator[Proposal]:
    if not (status := status_of(thing)):
        return
    value = sql.column(amount.name)
    # Where some are paid in part, the whole amount is not what is owed.
    is_whole = not (status.test("part_paid") or any(map(_is_settlement, money_columns(thing))))
    if thing.is_one_of("bills") and is_whole and (unpaid := status.test("unpaid")):
        words = ["outstanding amount", "amount outstanding", "outstanding", "unpaid amount"]
        words.append(f"outstanding {thing.noun} amount")
        text = f"the amount of unpaid {thing.plural}"
        yield _total(thing, "sum:unpaid", words, text, value, only=[unpaid])
    dates = [event.column.name for event in dated_events(thing) if event.verb == "paid"]
    has_payments = any(each.is_one_of("payments") for each in thing.ground.things.values())
    is_paid = status.test(["paid"]) if thing.is_one_of("bills") and is_whole else None
    if is_paid and dates and not has_payments:
        words = ["collections", "collected", "amount collected", "cash collected"]
        text, time = f"the amount of paid {thing.plural}", sql.column(dates[0])
        yield _total(thing, "sum:paid", words, text, value, only=[is_paid], time=time)
    won, lost = status.test("won"), status.test("lost")
    if thing.is_one_of("deals") and won and lost:
        closed = (each.column for each in dated_events(thing) if each.verb == "closed")
        date = next((sql.column(column.name) for column in closed), thing.time)
        words = [
            "won amount",
            "bookings",
            "amount won",
            "won value",
            *(f"won {n} value" for n in thing.nouns),
        ]
        text = f"the amount of {thing.plural} that were won"
        yield _total(thing, "sum:won", words, text, value, only=[won], time=date)
        words = ["pipeline", "open pipeline", "pipeline value"]
        text = f"the amount of {thing.plural} that are neither won nor lost"
        yield _total(thing, "sum:open", words, text, value, only=[exp.not_(exp.or_(won, lost))])


def _is_settlement(column: Column) -> bool:
    return has(column.plain_name or column.name, ["paid", "balance", "due"])


def _from_quantities(thing: Thing, *, has_total: bool) -> Iterator[Proposal]:
    if not (counted := _column(thing, "quantity")):
        return
    quantity, kind = sql.column(counted.name), kind_of(thing)
    is_sold = bool(kind and kind.means == "revenue")
    price = _column(thing, "price") or (None if is_sold else _column(thing, "unit_cost"))
    if price and not (kind or has_total) and is_one_of(thing.words(counted), "hours"):
        words = [f"{thing.noun} cost", f"{thing.noun} pay", "labor cost", "labour cost", "wages"]
        text = f"hours times {thing.words(price)}"
        yield _total(thing, "sum:lines", words, text, quantity * sql.column(price.name))
    elif price and not has_total:
        gross = quantity * sql.column(price.name)
        net = _discounted(thing, gross, price)
        text = f"quantity times {thing.words(price)}{', less discounts' if net else ''}"
        unit = price.unit if net else ""
        found = _total(thing, "sum:lines", _document_words(thing), text, net or gross, unit=unit)
        yield replace(found, means=kind.means if kind else "revenue")
        if net:
            words = ["gross sales", "gross revenue"] if is_sold else [f"gross {thing.noun} value"]
            found = _total(thing, "sum:gross", words, "quantity times price", gross)
            yield replace(found, means=kind.means if kind else "revenue")
    if is_sold and is_one_of(thing.words(counted), ["night"]):
        words, figure = ["room nights", "room nights sold", "nights sold"], exp.Sum(this=quantity)
        yield aggregate(thing, "sum:units", words, f"the nights of {thing.plural}", figure)
    if not (is_sold and has(thing.words(counted), ["quantity", "qty", "unit"])):
        return
    words = ["units sold", "quantity sold", "items sold", "units", f"{thing.document.noun} units"]
    text = f"the quantity on {thing.plural}"
    units = aggregate(thing, "sum:units", words, text, exp.Sum(this=quantity), _counted(thing))
    yield replace(units, column=counted.name)
    owners = [thing, *(parent for _, parent in thing.parents if parent is not thing.document)]
    costs = [(owner, cost) for owner in owners if (cost := _column(owner, "unit_cost"))]
    for owner, cost in costs[:1]:
        each = sql.column(cost.name, "" if owner is thing else owner.name)
        words = ["cost of goods sold", "cogs", "cost of goods", "cost of sales"]
        text = f"quantity times the {owner.words(cost)} of the {owner.noun}"
        yield _total(thing, "sum:cost", words, text, quantity * each)


def _discounted(thing: Thing, gross: exp.Expr, price: Column) -> exp.Expr | None:
    """Returns the amount less the row's discount, if it has one and its scale is known."""
    discounts = [c for c in thing.with_role("measure") if has(thing.words(c), "discount")]
    if len(discounts) != 1:
        return None
    [discount] = discounts
    unit, value = unit_named(discount.unit), sql.or_zero(sql.column(discount.name))
    if unit and unit.kind == "ratio":
        whole = exp.Literal.number(f"{1 / unit.size:.1f}")
        return gross * exp.paren(1 - (value if unit.size == 1 else value / whole))
    if has(thing.words(discount), "amount") or (unit and unit.kind == "money"):
        return gross - value if discount.unit == price.unit else None
    rows = thing.ground.rows(sql.select(thing.whole, exp.Max(this=value)))
    if not rows or rows[0][0] is None:
        return None
    return gross * exp.paren(1 - value) if rows[0][0] < 1 else gross - value


def _recurring(thing: Thing) -> Iterator[Proposal]:
    """Yields what is due again and again for as long as a row is active."""
    if not thing.span:
        return
    active, where = list(thing.span), ever_ran(thing)
    for column in money_columns(thing):
        plain, value = without(thing.words(column), "units"), sql.column(column.name)
        if has(plain, "recurring"):
            words = [f"active {plain}", f"{thing.noun} {plain}"]
            if thing.is_one_of("subscriptions"):
                words = ["mrr", "monthly recurring revenue", "recurring revenue", *words]
        elif has(plain, "pay") and not has(plain, "each"):
            words = ["payroll", f"payroll of {thing.plural}"]
        else:
            continue
        text = f"the {plain} of the {thing.plural} that are active"
        keys = {"active": active, "format": "currency"}
        total = exp.Sum(this=value)
        found = aggregate(thing, f"level:{column.name}", words, text, total, where, **keys)
        yield replace(found, column=column.name)


def _levels(thing: Thing) -> Iterator[Proposal]:
    levels = [column for column in thing.columns if is_level(thing.whole, column)]
    dates = [each.columns[0] for each in thing.confirmed("snapshot")]
    time = sql.column(dates[0]) if dates else thing.time
    topic = without(thing.noun, "snapshots")
    for column in levels if time else ():
        plain = without(thing.words(column), "units")
        if has(plain, "each") or is_one_of(plain, "unit_cost"):
            continue
        is_money = column in money_columns(thing)
        alike = [each for each in levels if (each in money_columns(thing)) == is_money]
        is_main = len(alike) == 1 or not without(plain, "amount", ["balance"])
        said = f"{topic} {plain}" if is_main else plain
        kinds = (k for k in vocabulary().levels if (k.of == "money") == is_money)
        words = [name for kind in kinds if has(said, kind.columns) for name in kind.names]
        whose = without(topic, plain.split(), ["balance"])
        words += [f"{whose} {plain}".strip(), plain]
        found = aggregate(
            thing,
            f"level:{column.name}",
            words,
            f"the {plain} on the last date of a period",
            exp.Sum(this=sql.column(column.name)),
            time=time,
            over_time="last",
            format="currency" if is_money else "",
        )
        yield replace(found, column=column.name)
