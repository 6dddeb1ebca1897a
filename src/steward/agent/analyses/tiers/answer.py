"""Answers "customer tiers" and "revenue by tier"."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.journeys.horizon import Horizon, horizon_of
from steward.agent.analyses.journeys.reading import Reading, carry_on
from steward.agent.analyses.journeys.sql import Runs
from steward.agent.analyses.journeys.subjects import Origin
from steward.agent.analyses.journeys.wording import (
    count,
    note_rows,
    note_subject,
    percent,
    subtitled,
)
from steward.agent.analyses.tiers.breakdown import breakdown_query
from steward.agent.analyses.tiers.chart import breakdown_chart, share_chart
from steward.agent.analyses.tiers.query import TierQuery, frequency_of
from steward.agent.analyses.tiers.question import Tiers, read_tiers
from steward.agent.analyses.tiers.rules import RULES
from steward.agent.answer import Answer, Evidence
from steward.agent.intent import Measure, Period
from steward.agent.periods import DAY, start_of
from steward.agent.reply.cells import format_cell
from steward.agent.reply.sentence import finished, setting
from steward.agent.work import Work

STALE_DAYS = 31  # with no rows for longer, the data is taken to have ended
FEW = 25  # entities: five to a score


class Tier(NamedTuple):
    name: str
    members: int
    share_of_members: float
    value: float
    share_of_value: float | None
    average_days_since_last: float
    average_frequency: float
    average_value: float


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    reading = Reading(inquiry, [inquiry.text])
    return None if reading.is_ordinary() else _respond(reading)


def follow_up(inquiry: Inquiry) -> Answer | None:
    return carry_on(inquiry, _respond)


def _respond(reading: Reading) -> Answer:
    work, runs = reading.work, Runs(reading.work)
    tiers = read_tiers(reading)
    intent, money = tiers.intent, _format(work, tiers.value)
    horizon = horizon_of(work, runs, [tiers.activity], intent.zone)
    reference = _reference_day(work, intent.period, horizon)
    period = Period(start=intent.period and intent.period.start, end=reference)
    query = TierQuery(work, tiers, period, reference)
    formats = ["plain", "number", "percent", money, "percent", "number", "number", money]
    table = runs.run(query.statement, query.table(), formats)
    who, where = tiers.subject.label(work), setting(work, intent, runs.scope())
    if not table.rows:
        text = finished(work, work.say("tiers_nobody", who=who), where)
        return work.answer(text + work.say("gap") + horizon.extent(work), evidence=(table,))

    if tiers.is_about_repeats:
        repeats = runs.run(query.statement, query.repeats(), ["number", "number", "percent"])
        return _repeats(work, tiers, repeats, where, runs)
    found = [Tier(*row) for row in table.rows]
    limits = runs.run(query.statement, query.limits(), [*["number"] * 5, money])
    evidence = [table, limits, *horizon.evidence]
    if intent.measures:
        split = ["plain"] * len(intent.groups) or [intent.grain or ""] * bool(intent.grain)
        formats = ["plain", *split, *(_format(work, measure) for measure in intent.measures)]
        last = breakdown_query(work, tiers, query, period)
        evidence.insert(0, runs.run(query.statement, last, formats))
        lines = [_breakdown(work, tiers, evidence[0], setting(work, intent, runs.scope()))]
        chart = breakdown_chart(work, intent, evidence[0])
    else:
        lines, chart = list(_findings(work, tiers, found, where)), share_chart(work, tiers, table)
    lines += _warnings(work, limits, who)
    _note_method(work, tiers, limits, reference)
    return work.answer(
        "\n".join(lines),
        evidence=tuple(evidence),
        analysis=_document(work, found, limits, reference),
        chart=subtitled(work, chart, where),
        basis="catalog" if tiers.subject.origin is Origin.SCHEMA else "certified",
        steps=runs.steps("tiers_step"),
    )


def _repeats(work: Work, tiers: Tiers, table: Evidence, where: list[str], runs: Runs) -> Answer:
    members, again, rate = table.rows[0]
    who, counts = tiers.subject.label(work), {"count": again, "total": members}
    figures = {key: count(work, value) for key, value in counts.items()}
    text = finished(
        work, work.say("tiers_repeats", rate=percent(work, rate), who=who, **figures), where
    )
    if not again:
        text += work.say("gap") + work.say("tiers_all_once", who=who)
    work.note("tiers_repeats_method", frequency=_frequency(work, tiers))
    note_subject(work, tiers.subject, tiers.activity)
    note_rows(work, tiers.intent, [tiers.activity])
    return work.answer(text, evidence=(table,), basis="catalog", steps=runs.steps("tiers_step"))


def _frequency(work: Work, tiers: Tiers) -> str:
    counted = frequency_of(work, tiers)
    return work.naming.measure(counted) if counted else work.say("tiers_occasions")


def _format(work: Work, measure: Measure) -> str:
    form, currency = work.definitions.metric(measure).format, work.view.conventions.currency
    return f"{form}:{currency}" if form == "currency" and currency else form


def _reference_day(work: Work, period: Period | None, horizon: Horizon) -> date:
    day = min(horizon.today, period.end or date.max) if period else horizon.today
    if (day - horizon.last).days > STALE_DAYS:
        work.note("tiers_data_ended", day=work.naming.day(horizon.last))
        return horizon.last
    return day


def _findings(work: Work, tiers: Tiers, found: list[Tier], where: list[str]) -> Iterator[str]:
    name, who = work.naming.measure(tiers.value), tiers.subject.label(work)

    def figures(tier: Tier) -> dict[str, str]:
        shares = {"share": tier.share_of_members, "value": tier.share_of_value}
        named = {"tier": tier.name, "count": count(work, tier.members), "name": name}
        return named | {key: percent(work, share) for key, share in shares.items()}

    top, total = max(found, key=lambda tier: tier.value), sum(tier.members for tier in found)
    headline = work.say("tiers_headline", total=count(work, total), who=who, **figures(top))
    yield finished(work, headline, where)
    watched = [work.say("tiers_champions"), work.say("tiers_at_risk")]
    for tier in (tier for tier in found if tier.name in watched and tier is not top):
        yield work.say("tiers_other", **figures(tier))


def _breakdown(work: Work, tiers: Tiers, table: Evidence, where: list[str]) -> str:
    measures, first = tiers.intent.measures, -len(tiers.intent.measures)
    names = {"name": work.naming.measure(measures[0]), "who": tiers.subject.label(work)}
    rows = [row for row in table.rows if isinstance(row[first], int | float)]
    if not rows:
        return finished(work, work.say("no_rows"), where)
    top, language = max(rows, key=lambda row: row[first]), work.naming.language
    *group, value = (
        format_cell(c, f, language)
        for c, f in zip(top[: first + 1 or None], table.formats, strict=False)
    )
    place = work.say("aside", main=group[0], aside=group[1]) if group[1:] else group[0]
    return finished(work, work.say("tiers_highest", tier=place, value=value, **names), where)


def _warnings(work: Work, limits: Evidence, who: str) -> Iterator[str]:
    members, once = limits.rows[0][:2]
    if members < FEW:
        yield work.say("tiers_few", count=members, who=who)
    elif once == members:
        yield work.say("tiers_all_once", who=who)
    elif once > members / 2:
        yield work.say("tiers_most_once", share=percent(work, once / members), who=who)


def _note_method(work: Work, tiers: Tiers, limits: Evidence, reference: date) -> None:
    frequency, naming = _frequency(work, tiers), work.naming
    value = naming.measure(tiers.value)
    work.note("tiers_method", day=naming.day(reference), frequency=frequency, value=value)
    cells = list(zip(limits.rows[0], limits.formats, strict=True))[2:]
    found = [
        work.say(f"tiers_{key}_from", limit=format_cell(cell, form, naming.language))
        for key, (cell, form) in zip(
            ("recent", "lapsed", "frequent", "valuable"), cells, strict=True
        )
        if cell is not None
    ]
    work.note("tiers_limits", limits=work.say("comma").join(found))
    work.note("tiers_rules")
    if tiers.intent.grain:
        work.note("tiers_fixed", day=naming.day(reference))
        after, week_start = reference + DAY, work.view.conventions.week_start
        if not tiers.intent.fiscal and start_of(after, tiers.intent.grain, week_start) != after:
            work.note("last_partial", unit=work.say(tiers.intent.grain))
    if tiers.intent.period or tiers.intent.filters:
        work.note("tiers_in_period")
    note_subject(work, tiers.subject, tiers.activity)
    note_rows(work, tiers.intent, [tiers.activity])


def _document(work: Work, found: list[Tier], limits: Evidence, day: date) -> dict[str, Any]:
    keys = {work.say(f"tiers_{key}"): key for key in RULES}
    return {
        "kind": "tiers",
        "reference_day": day.isoformat(),
        "only_once": limits.rows[0][1],
        "tiers": [{"tier": keys[tier.name], **tier._asdict()} for tier in found],
    }
