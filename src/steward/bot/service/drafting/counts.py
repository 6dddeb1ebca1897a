"""Proposes counts: of each thing, of those that are active, and of what happened to them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlglot import exp

from steward.bot.service.drafting import sql
from steward.bot.service.drafting.coding import flags, status_of
from steward.bot.service.drafting.events import Event, dated_events, punctuality
from steward.bot.service.drafting.money import gone_through, kind_of
from steward.bot.service.drafting.proposal import Proposal, aggregate
from steward.bot.service.drafting.spans import active_or_over, ever_ran
from steward.bot.service.drafting.things import Thing
from steward.bot.service.drafting.vocabulary import ends_in, has, is_one_of, plural, vocabulary
from steward.catalog.model import Join

_NOUNS = 3  # of a thing's names, those that are joined to each verb


def counts(thing: Thing) -> Iterator[Proposal]:
    is_roster = thing.is_one_of("people") and not (status_of(thing) or "active" in flags(thing))
    if is_roster and not any(event.words.ends for event in dated_events(thing)) and not thing.span:
        text = f"the number of {thing.plural}, of whom none is marked as gone"
        words = ["headcount", f"{thing.noun} headcount"]
        yield aggregate(thing, "count:heads", words, text, sql.count())
    if thing.is_snapshot or thing.header or has(thing.noun, "lines") or not thing.time:
        return
    if thing.is_one_of("sums"):
        return
    if not ends_in(thing.noun, "no_plural") or thing.is_one_of("people"):
        words = [f"{noun} count" for noun in thing.nouns[:_NOUNS]]
        stages = (each for each in dated_events(thing) if not _is_echo(thing, each))
        if not (_beginning(thing) or any(e.column.name == thing.whole.time for e in stages)):
            words += _with_verbs(thing, _own_verbs(thing))
        found = aggregate(
            thing, "count", words, "", sql.count(), [*thing.kept(), *gone_through(thing)]
        )
        yield replace(found, words_if_changed=(thing.plural,))
    if thing.span and _lasts(thing):
        yield from _active(thing, list(thing.span))
    for event in dated_events(thing):
        if not _is_echo(thing, event):
            yield _happened(thing, event)
    yield from _with_status(thing)
    if deadline := punctuality(thing):
        event, is_on_time = deadline
        words = [f"late {name}" for name in (thing.plural, *event.words.counted)]
        words += [f"{thing.plural} {verb} late" for verb in (event.verb, f"were {event.verb}")]
        text, time = (
            f"the {thing.plural} that were {event.verb} late",
            sql.column(event.column.name),
        )
        where = [*thing.kept(), exp.not_(is_on_time), thing.happened(event.column.name)]
        yield aggregate(thing, "count:late", words, text, sql.count(), where, time=time)
    yield from _backlog(thing)
    yield from _customers(thing)


def _lasts(thing: Thing) -> bool:
    """Whether its rows are active until they end, so that an ended one is no undone one."""
    ends = (each.column.name for each in dated_events(thing) if each.words.ends)
    is_lasting = any(map(thing.is_one_of, ("people", "customers", "subscriptions")))
    return bool(thing.span and (is_lasting or thing.span[1] in ends))


def _is_echo(thing: Thing, event: Event) -> bool:
    """Whether it only says that the thing happened, as the `refunded_at` of a refund does."""
    is_alike = event.verb.startswith(thing.noun[:4]) or event.words.noun == thing.noun
    return is_alike and event.column.name == thing.whole.time


def _beginning(thing: Thing) -> Event | None:
    """Returns the event by which a row came to be: of several, that of its main date."""
    events = [e for e in dated_events(thing) if is_one_of(e.verb, "beginning")]
    first = min(events, key=lambda each: each.column.name != thing.whole.time, default=None)
    return None if first and _is_echo(thing, first) else first


def _own_verbs(thing: Thing) -> list[str]:
    """Returns the verbs such as "placed", less those that one of its dates is named for."""
    dated = {verb for each in dated_events(thing) for verb in (each.verb, *each.words.also)}
    return [verb for verb in vocabulary().own_verbs.get(thing.noun, ()) if verb not in dated]


def _with_verbs(thing: Thing, verbs: Iterable[str]) -> list[str]:
    """The parser finds "orders that were shipped" by the name "shipped orders"."""
    return [f"{verb} {plural(noun)}" for verb in verbs for noun in thing.nouns[:_NOUNS]]


def _active(thing: Thing, dates: list[str]) -> Iterator[Proposal]:
    where, status = ever_ran(thing), status_of(thing)
    said = (status and status.test("active")) or flags(thing).get("active")
    words = _with_verbs(thing, ["active"])
    words += ["headcount", f"{thing.noun} headcount"] if thing.is_one_of("people") else []
    text = f"the {thing.plural} that have started and not ended"
    found = aggregate(thing, "count:active", words, text, sql.count(), where, active=dates)
    today = thing.day_in(dates[0], thing.ground.queries.scope.today())
    if said and _differ(thing, said, sql.is_active(dates, today)):
        # The dates would count paused or lapsed rows, which the table does not call active.
        if test := active_or_over(thing, said, where):
            marked = [*where, test]
            found = aggregate(thing, "count:active", words, text, sql.count(), marked, active=dates)
            note = f"{dates[0]} and {dates[1]} alone give another figure."
            left_out = "It leaves out, on every date, those that are neither active nor over now."
            yield replace(found, note=f"{note} {left_out}")
        return
    yield found
    for column in (c for c in thing.with_role("measure") if is_one_of(thing.subject(c), "held")):
        name, total = thing.subject(column), exp.Sum(this=sql.column(column.name))
        text = f"the {name} of active {thing.plural}"
        yield aggregate(
            thing, f"level:{name}", [f"active {name}"], text, total, where, active=dates
        )
    for join, parent in thing.parents if thing.is_one_of("subscriptions") else ():
        if parent.is_one_of("customers") and _is_identity(join, parent):
            holders = plural(vocabulary().holders.get(thing.noun.split()[-1], "subscriber"))
            words = [f"active {holders}", holders]
            # Someone with no membership may still be an active customer.
            has_own = parent.span or status_of(parent) or "active" in flags(parent)
            if not has_own and ends_in(thing.noun, "whole_custom"):
                words += _with_verbs(parent, ["active"])
            text = f"the {parent.plural} with an active {thing.noun}"
            figure = sql.distinct(join.many_columns[0])
            yield aggregate(thing, "count:holders", words, text, figure, where, active=dates)


def _is_identity(join: Join, parent: Thing) -> bool:
    """Whether the key stands for one thing, and not for one of its versions."""
    has_versions = any(finding.kind == "versions" for finding in parent.whole.findings)
    return not (join.many_columns[1:] or (has_versions and not join.valid))


def _differ(thing: Thing, one: exp.Expr, other: exp.Expr) -> bool:
    """Whether any row meets just one of the conditions."""
    first, second = (exp.case().when(test, "1").else_("0") for test in (one, other))
    query = sql.select(thing.whole, sql.count()).where(sql.exact(first.neq(second)))
    rows = thing.ground.rows(query)
    return not rows or bool(rows[0][0])


def _happened(thing: Thing, event: Event) -> Proposal:
    date, verbs = event.column.name, [event.verb, *event.words.also]
    is_first = date == (thing.span[0] if thing.span else thing.whole.time)
    if is_first and event.verb in ("created", "opened", "started", "signed up", "hired"):
        verbs = ["new", *(vocabulary().joining if thing.is_one_of("customers") else verbs)]
    verbs += _own_verbs(thing) if event == _beginning(thing) else ()
    is_end = bool(thing.span and date == thing.span[1]) and event.words.ends
    if is_end and (thing.is_one_of("subscriptions") or thing.is_one_of("customers")):
        verbs += ["churned"] if event.verb != "ended" or not status_of(thing) else []
    if _lasts(thing) and (is_end or not event.words.ends):
        where = ever_ran(thing)
    else:
        where = thing.kept(with_undone=event.words.ends, but=[sql.column(date)])
    status = status_of(thing)
    said = status and status.test(verbs)
    words = _with_verbs(thing, verbs)
    if said and event.words.ends:
        where = [*thing.kept(with_undone=True), said]
    elif not is_first or not is_one_of(event.verb, "beginning"):
        where.append(thing.happened(date))
    if said and not event.words.ends and _differ(thing, said, thing.happened(date)):
        # "Shipped orders" may be those with that status, or all that were ever shipped.
        words = [f"{plural(noun)} {event.verb}" for noun in thing.nouns[:_NOUNS]]
    # Where there are members, it is they who join and leave.
    has_members = any(each.is_one_of("members") for each in thing.ground.things.values())
    words += (w for w in event.words.counted if not (has_members and w in ("joiners", "leavers")))
    if thing.is_one_of("members"):
        words += ["leavers"] if is_end else []
        words += ["joiners"] if "new" in verbs and thing.is_one_of("customers") else []
    words += [f"{event.verb} people"] if thing.span and thing.is_one_of("people") else []
    words += (
        ["signups", "sign ups", f"{thing.noun} signups"]
        if "new" in verbs and thing.is_one_of("customers")
        else []
    )
    return aggregate(thing, f"count:{date}", words, "", sql.count(), where, time=sql.column(date))


def _with_status(thing: Thing) -> Iterator[Proposal]:
    """Yields the counts that are called by a status alone, as "no-shows" are."""
    status = status_of(thing)
    for name in vocabulary().lists["counted_statuses"]:
        if status and (test := status.test([name])):
            words = [plural(name), f"{name} {thing.plural}"]
            where = [*thing.kept(with_undone=True), test]
            if time := thing.date_for(test):
                yield aggregate(thing, f"count:{name}", words, "", sql.count(), where, time=time)
    name = vocabulary().once_held.get(thing.noun, "")
    if name and status and (test := status.test("took_place")):
        words = [plural(name), f"{name} count", f"completed {thing.plural}"]
        text, where = f"the {thing.plural} that took place", [*thing.kept(but=[test]), test]
        yield aggregate(thing, "count:held", words, text, sql.count(), where)


def _backlog(thing: Thing) -> Iterator[Proposal]:
    ends = [e.column.name for e in dated_events(thing) if e.verb in ("resolved", "closed")]
    if thing.is_one_of("cases") and len(ends) == 1 and (start := thing.whole.time):
        words = [f"{thing.noun} backlog", "backlog", *_with_verbs(thing, ["unresolved"])]
        text = f"the {thing.plural} that have been opened and not resolved"
        yield aggregate(thing, "count:backlog", words, text, sql.count(), active=[start, *ends])


def _customers(thing: Thing) -> Iterator[Proposal]:
    """Yields how many different customers are behind the rows of a table of sales."""
    kind = kind_of(thing)
    buyers = [(join, parent) for join, parent in thing.parents if parent.is_one_of("customers")]
    if not (kind and kind.means == "revenue" and len(buyers) == 1):
        return
    [(join, buyer)] = buyers
    verbs = vocabulary().buying.get(thing.noun.rpartition(" ")[2], ())
    if verbs and _is_identity(join, buyer):
        text = f"the different {buyer.plural} that have {thing.plural}"
        figure = sql.distinct(join.many_columns[0])
        yield aggregate(thing, "count:customers", _with_verbs(buyer, verbs), text, figure)
