"""The questions that come first: what ingest found, like with like, and the figure either way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

import sqlglot
from sqlglot import exp

from steward.agent.queries.guesses.probes import changes_rows
from steward.agent.queries.guesses.rules import Rule, is_readable
from steward.bot.service.drafting import sql
from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.money import main_amount
from steward.bot.service.drafting.proposal import settled
from steward.bot.service.drafting.replies import Reply
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import without
from steward.catalog.entries import Finding
from steward.catalog.findings import Entries, entries_for, listed, question_about
from steward.catalog.model import Table
from steward.catalog.units import unit_named
from steward.catalog.versions import as_of_ruling

MAX_QUESTIONS = 30  # in one step

# By how much a wrong guess changes a figure.
_GROUPS = {
    "What do the amounts mean?": ("scale", "snapshot", "currency", "rates"),
    "Which rows count?": ("deleted_rows", "test_rows", "void_rows", "versions"),
    "What do the dates and the joins mean?": ("span", "dated_by", "calendar", "roles"),
}
_STATES = {"deleted_rows": "deleted", "void_rows": "void"}


def questions(ground: Ground) -> Step | None:
    things = list(ground.things.values())
    for title, kinds in _GROUPS.items():
        asked = [
            (thing, finding)
            for thing in things
            for finding in thing.findings
            if finding.kind in kinds and _is_open(thing, finding.name)
            if not (finding.kind == "rates" and ground.catalog.conventions.exchange_rates)
        ]
        asked.sort(key=lambda p: (-p[0].whole.usage, kinds.index(p[1].kind), -p[1].share))
        items = [_item(*pair) for pair in asked[:MAX_QUESTIONS]]
        items += (item for thing in things if "roles" in kinds for item in _which_version(thing))
        if items:
            return Step("findings", title, tuple(items[:MAX_QUESTIONS]))
    carried = list(_carried(things))
    title = "Do rows still count when the row that they belong to does not?"
    return Step("findings", title, tuple(carried[:MAX_QUESTIONS])) if carried else None


def answers(ground: Ground, step: Step, reply: Reply) -> Entries:
    """Returns what the reply settles."""
    tables = {name: thing.whole for name, thing in ground.things.items()}
    parts: list[Entries] = []
    for number, item in enumerate(step.items, start=1):
        is_right, table = number in reply.kept, tables[item.table]
        if number in reply.unsure:
            parts += (settled(t, f"unsure:{item.id}", True) for t in (item.table, *item.alike))
        elif isinstance(item.subject, Finding):
            parts.append(entries_for(ground.catalog, table, item.subject, is_right))
            tables[item.table] = _with_filter(ground, table, parts[-1]["tables"][table.name])
        elif item.id == as_of_ruling(item.table):
            parts.append(settled(item.table, item.id, is_right))
        else:  # the question was whether they count, and the entry says whether they are left out
            parts += (settled(t, item.id, not is_right) for t in (item.table, *item.alike))
    return combined(*parts)


def _with_filter(ground: Ground, table: Table, entry: Entries) -> Table:
    """Tidies the entry's filter, and returns the table as the next finding has to see it."""
    if "default_filter" not in entry:
        return table
    dialect = ground.view.dialect
    tree = sql.shortened(sqlglot.parse_one(entry["default_filter"], dialect=dialect), table.name)
    tests = tree.flatten() if isinstance(tree, exp.And) else [tree.unnest()]
    entry["default_filter"] = exp.and_(*tests).sql(dialect)
    return table.model_copy(update={"default_filter": entry["default_filter"]})


def _is_open(thing: Thing, name: str) -> bool:
    return {name, f"unsure:{name}"}.isdisjoint(thing.whole.settled)


def _item(thing: Thing, finding: Finding) -> Item:
    view = "It points to yes." if finding.supported else "It does not decide."
    note = f"{finding.evidence} {view}".strip()
    question = question_about(thing.whole, finding)
    figure = _either_way(thing, finding)
    return Item(thing.name, finding.name, question, figure, note=note, subject=finding)


def _which_version(thing: Thing) -> Iterator[Item]:
    """Yields the one question for a table whose versions others join to by date."""
    id, things = as_of_ruling(thing.name), thing.ground.things.values()
    facts = [t.name for t in things if any(j.valid and p is thing for j, p in t.parents)]
    if facts and _is_open(thing, id):
        text = (
            f"In a split by {thing.name}, should a row of {listed(facts, 'or')} take the version "
            "that held on its own date? No means the current version."
        )
        note = "Every row counts either way."
        if facts[1:]:
            note += f" If they differ, add: {facts[0]} takes the current version"
            note += f", or: {facts[0]} takes the version of its date"
        yield Item(thing.name, id, text, note=note)


def _carried(things: Sequence[Thing]) -> Iterator[Item]:
    """Tables with no such row yet share a question, since a metric outlasts today's rows."""
    due: dict[str, dict[Thing, Rule]] = defaultdict(dict)
    for thing, rule in [(each, rule) for each in things for rule in each.unruled]:
        ground, name = thing.ground, rule.name_in_home
        is_known = rule.finding in Thing(ground, rule.table).findings
        if is_known and _is_open(thing, name) and is_readable(ground.queries.scope, rule):
            due[name][thing] = rule
    for name, rules in sorted(due.items()):
        untouched = []
        for thing, rule in rules.items():
            if changes_rows(thing.ground.queries, rule):
                figure = _with_and_without(thing, rule)
                yield Item(thing.name, name, _carried_question([thing.name], rule), figure)
            else:
                untouched.append(thing.name)
        if untouched:
            text, figure = _carried_question(untouched, rule), "There is no such row today."
            yield Item(untouched[0], name, text, figure, alike=tuple(untouched[1:]))


def _carried_question(tables: Sequence[str], rule: Rule) -> str:
    values = rule.finding.values if rule.finding and rule.kind != "deleted_rows" else ()
    state = " or ".join(values) or _STATES.get(rule.kind, "left out")
    rows = listed(tables, "or")
    return f"Does a row of {rows} count though its row of {rule.table.name} is {state}?"


def _with_and_without(thing: Thing, rule: Rule) -> str:
    """Returns the count of rows either way, along the joins to the rule's table."""
    query = exp.select().from_(sql.source(thing.whole, "t0"))
    for at, join in enumerate(rule.route, start=1):
        if not (parent := thing.ground.view.table(join.one)) or join.valid:
            return ""
        pairs = zip(join.many_columns, join.one_columns, strict=True)
        keys = (_at(at - 1, many).eq(_at(at, one)) for many, one in pairs)
        source = sql.source(parent, f"t{at}")
        query = query.join(source, on=exp.and_(*keys), join_type="left")
    keep = rule.keep.transform(
        lambda node: _at(len(rule.route), node.name) if isinstance(node, exp.Column) else node
    )
    rows = thing.ground.rows(query.select(sql.count(), _count_where(keep)))
    return _yes_no(*(f"{_number(count)} rows" for count in rows[0])) if rows else ""


def _at(place: int, name: str) -> exp.Column:
    return exp.column(exp.to_identifier(name, quoted=True), f"t{place}")


def _either_way(thing: Thing, finding: Finding) -> str:
    if finding.keep:
        return _kept_or_all(thing, finding)
    figures: dict[str, Callable[[Thing, Finding], str]] = {
        "scale": _scaled_or_not,
        "snapshot": _last_or_sum,
        "span": _active_or_all,
        "dated_by": _by_either_date,
        "versions": _things_or_rows,
    }
    return figures[finding.kind](thing, finding) if finding.kind in figures else ""


def _kept_or_all(thing: Thing, finding: Finding) -> str:
    keep = sqlglot.parse_one(finding.keep, dialect=thing.ground.view.dialect)
    counts = _figures(thing, _count_where(keep), sql.count())
    texts = [f"{_number(count)} rows" for count in counts]
    amount = main_amount(thing)
    if texts and amount and not amount.currency and not thing.confirmed("currency"):
        value = sql.column(amount.name)
        sums = _figures(thing, exp.Sum(this=exp.case().when(keep, value)), exp.Sum(this=value))
        texts = [
            f"{text}, {_amount(thing, amount.name, total)}"
            for text, total in zip(texts, sums, strict=False)
        ]
    return _yes_no(*texts) if texts else ""


def _scaled_or_not(thing: Thing, finding: Finding) -> str:
    name, unit = finding.columns[0], unit_named(finding.values[0])
    [mean] = _figures(thing, exp.Avg(this=sql.column(name))) or [None]
    if mean is None or unit is None:
        return ""
    scaled = Decimal(str(mean)) * unit.size
    shown = f"{_number(100 * scaled)}%" if unit.kind == "ratio" else _number(scaled)
    return _yes_no(f"{name} averages {shown}", _number(mean))


def _last_or_sum(thing: Thing, finding: Finding) -> str:
    date, level = sql.column(finding.columns[0]), sql.column(finding.columns[-1])
    last = sql.select(thing.whole, exp.Max(this=date)).subquery()
    query = sql.select(thing.whole, exp.Sum(this=level)).where(sql.exact(date).eq(last))
    figures = [*(row[0] for row in thing.ground.rows(query)), *_figures(thing, exp.Sum(this=level))]
    return _yes_no(*(_amount(thing, level.name, each) for each in figures)) if figures[1:] else ""


def _active_or_all(thing: Thing, finding: Finding) -> str:
    day = thing.last_day(finding.columns[0])
    is_active = sql.is_active(finding.columns, thing.day_in(finding.columns[0], day))
    counts = _figures(thing, _count_where(is_active), sql.count())
    return "On {}, {} of {} rows were active.".format(day, *map(_number, counts)) if counts else ""


def _by_either_date(thing: Thing, finding: Finding) -> str:
    """Returns the count of rows by each date, in the last year that has both."""
    other = thing.whole.time if finding.values else "".join(finding.columns[1:2])
    if not other or not thing.sees(other):
        return ""
    names = (finding.columns[0], other)
    year = min(map(thing.last_day, names)).year
    tests: list[exp.Expr] = [
        exp.and_(
            sql.column(name) >= thing.day_in(name, date(year, 1, 1)),
            sql.column(name) < thing.day_in(name, date(year + 1, 1, 1)),
        )
        for name in names
    ]
    status = thing.whole.column(finding.columns[-1])
    if finding.values and status and status.kind == "text" and not finding.reads:
        tests = [test.and_(sql.among(sql.column(status.name), finding.values)) for test in tests]
    elif finding.values:
        tests = [test.and_(thing.happened(finding.columns[0])) for test in tests]
    counts = _figures(thing, *map(_count_where, tests))
    if not any(counts):
        return ""
    return _yes_no(f"{_number(counts[0])} rows in {year}", f"{_number(counts[1])}, by {other}")


def _things_or_rows(thing: Thing, finding: Finding) -> str:
    counts = _figures(thing, sql.distinct(finding.columns[0]), sql.count())
    return _yes_no(*(f"{_number(count)} rows" for count in counts)) if counts else ""


def _figures(thing: Thing, *figures: exp.Expr) -> tuple[Any, ...]:
    return next(iter(thing.ground.rows(sql.select(thing.whole, *figures))), ())


def _count_where(test: exp.Expr) -> exp.Expr:
    return exp.Count(this=exp.case().when(test, "1"))


def _amount(thing: Thing, name: str, total: Any) -> str:
    """Returns a column's total, in whole units of money where it is stored in parts of one."""
    column = thing.whole.column(name)
    unit = unit_named(column.unit) if column else None
    if not (unit and unit.kind == "money" and unit.size != 1):
        return f"{name} {_number(total)}"
    whole = Decimal(str(total or 0)) * unit.size
    return f"{without(thing.words(name), 'units') or name} {whole:,.2f}"


def _yes_no(yes: str, no: str) -> str:
    return f"Yes: {yes}. No: {no}."


def _number(value: Any) -> str:
    return f"{value or 0:,.2f}".removesuffix(".00")
