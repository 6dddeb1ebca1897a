"""Answers "customer tiers" and "revenue by tier"."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from steward.agent.analyses.entity_events.horizon import Horizon, horizon_of
from steward.agent.analyses.entity_events.reading import Reading, carry_on
from steward.agent.analyses.entity_events.subjects import Origin
from steward.agent.analyses.entity_events.wording import (
    count,
    note_rows,
    note_subject,
    percent,
    subtitled,
)
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.tiers.breakdown import breakdown_query
from steward.agent.analyses.tiers.chart import breakdown_chart, share_chart
from steward.agent.analyses.tiers.query import TierQuery, frequency_of
from steward.agent.analyses.tiers.question import Tiers, read_tiers
from steward.agent.analyses.tiers.rules import RULES
from steward.agent.present.sentence import finished, setting
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.tasks.intent import Measure, Period
from steward.agent.tasks.periods import DAY, start_of
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording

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
    queries, runs = reading.queries, Runs(reading.queries)
    wording = queries.wording
    tiers = read_tiers(reading)
    intent, money = tiers.intent, _format(queries.scope, tiers.value)
    horizon = horizon_of(queries, runs, [tiers.activity], intent.zone)
    reference = _reference_day(wording, intent.period, horizon)
    period = Period(start=intent.period and intent.period.start, end=reference)
    query = TierQuery(queries, tiers, period, reference)
    formats = ["plain", "number", "percent", money, "percent", "number", "number", money]
    table = runs.run(query.statement, query.table(), formats)
    who, where = tiers.subject.label(queries), setting(wording, intent, runs.scope())
    if not table.rows:
        text = finished(wording, wording.say("tiers_nobody", who=who), where)
        return wording.answer(
            text + wording.say("gap") + horizon.extent(queries), evidence=(table,)
        )

    if tiers.is_about_repeats:
        repeats = runs.run(query.statement, query.repeats(), ["number", "number", "percent"])
        return _repeats(queries, tiers, repeats, where, runs)
    found = [Tier(*row) for row in table.rows]
    limits = runs.run(query.statement, query.limits(), [*["number"] * 5, money])
    evidence = [table, limits, *horizon.evidence]
    if intent.measures:
        split = ["plain"] * len(intent.groups) or [intent.grain or ""] * bool(intent.grain)
        formats = [
            "plain",
            *split,
            *(_format(queries.scope, measure) for measure in intent.measures),
        ]
        last = breakdown_query(queries, tiers, query, period)
        evidence.insert(0, runs.run(query.statement, last, formats))
        lines = [_breakdown(queries, tiers, evidence[0], setting(wording, intent, runs.scope()))]
        chart = breakdown_chart(wording, intent, evidence[0])
    else:
        lines, chart = (
            list(_findings(queries, tiers, found, where)),
            share_chart(queries, tiers, table),
        )
    lines += _warnings(wording, limits, who)
    _note_method(queries, tiers, limits, reference)
    return wording.answer(
        "\n".join(lines),
        evidence=tuple(evidence),
        analysis=_document(wording, found, limits, reference),
        chart=subtitled(wording, chart, where),
        basis="catalog" if tiers.subject.origin is Origin.SCHEMA else "certified",
        steps=runs.steps("tiers_step"),
    )


def _repeats(
    queries: Queries, tiers: Tiers, table: Evidence, where: list[str], runs: Runs
) -> Answer:
    wording = queries.wording
    members, again, rate = table.rows[0]
    who, counts = tiers.subject.label(queries), {"count": again, "total": members}
    figures = {key: count(wording, value) for key, value in counts.items()}
    text = finished(
        wording,
        wording.say("tiers_repeats", rate=percent(wording, rate), who=who, **figures),
        where,
    )
    if not again:
        text += wording.say("gap") + wording.say("tiers_all_once", who=who)
    wording.note("tiers_repeats_method", frequency=_frequency(wording, tiers))
    note_subject(queries, tiers.subject, tiers.activity)
    note_rows(wording, tiers.intent, [tiers.activity])
    return wording.answer(text, evidence=(table,), basis="catalog", steps=runs.steps("tiers_step"))


def _frequency(wording: Wording, tiers: Tiers) -> str:
    counted = frequency_of(wording, tiers)
    return wording.measure(counted) if counted else wording.say("tiers_occasions")


def _format(scope: Scope, measure: Measure) -> str:
    form, currency = scope.definitions.metric(measure).format, scope.view.conventions.currency
    return f"{form}:{currency}" if form == "currency" and currency else form


def _reference_day(wording: Wording, period: Period | None, horizon: Horizon) -> date:
    day = min(horizon.today, period.end or date.max) if period else horizon.today
    if (day - horizon.last).days > STALE_DAYS:
        wording.note("tiers_data_ended", day=wording.day(horizon.last))
        return horizon.last
    return day


def _findings(queries: Queries, tiers: Tiers, found: list[Tier], where: list[str]) -> Iterator[str]:
    wording = queries.wording
    name, who = wording.measure(tiers.value), tiers.subject.label(queries)

    def figures(tier: Tier) -> dict[str, str]:
        shares = {"share": tier.share_of_members, "value": tier.share_of_value}
        named = {"tier": tier.name, "count": count(wording, tier.members), "name": name}
        return named | {key: percent(wording, share) for key, share in shares.items()}

    top, total = max(found, key=lambda tier: tier.value), sum(tier.members for tier in found)
    headline = wording.say("tiers_headline", total=count(wording, total), who=who, **figures(top))
    yield finished(wording, headline, where)
    watched = [wording.say("tiers_champions"), wording.say("tiers_at_risk")]
    for tier in (tier for tier in found if tier.name in watched and tier is not top):
        yield wording.say("tiers_other", **figures(tier))


def _breakdown(queries: Queries, tiers: Tiers, table: Evidence, where: list[str]) -> str:
    wording = queries.wording
    measures, first = tiers.intent.measures, -len(tiers.intent.measures)
    names = {"name": wording.measure(measures[0]), "who": tiers.subject.label(queries)}
    rows = [row for row in table.rows if isinstance(row[first], int | float)]
    if not rows:
        return finished(wording, wording.say("no_rows"), where)
    top, language = max(rows, key=lambda row: row[first]), wording.language
    *group, value = (
        format_cell(c, f, language)
        for c, f in zip(top[: first + 1 or None], table.formats, strict=False)
    )
    place = wording.say("aside", main=group[0], aside=group[1]) if group[1:] else group[0]
    return finished(wording, wording.say("tiers_highest", tier=place, value=value, **names), where)


def _warnings(wording: Wording, limits: Evidence, who: str) -> Iterator[str]:
    members, once = limits.rows[0][:2]
    if members < FEW:
        yield wording.say("tiers_few", count=members, who=who)
    elif once == members:
        yield wording.say("tiers_all_once", who=who)
    elif once > members / 2:
        yield wording.say("tiers_most_once", share=percent(wording, once / members), who=who)


def _note_method(queries: Queries, tiers: Tiers, limits: Evidence, reference: date) -> None:
    frequency, wording = _frequency(queries.wording, tiers), queries.wording
    value = wording.measure(tiers.value)
    wording.note("tiers_method", day=wording.day(reference), frequency=frequency, value=value)
    cells = list(zip(limits.rows[0], limits.formats, strict=True))[2:]
    found = [
        wording.say(f"tiers_{key}_from", limit=format_cell(cell, form, wording.language))
        for key, (cell, form) in zip(
            ("recent", "lapsed", "frequent", "valuable"), cells, strict=True
        )
        if cell is not None
    ]
    wording.note("tiers_limits", limits=wording.say("comma").join(found))
    wording.note("tiers_rules")
    if tiers.intent.grain:
        wording.note("tiers_fixed", day=wording.day(reference))
        after, week_start = reference + DAY, queries.view.conventions.week_start
        if not tiers.intent.fiscal and start_of(after, tiers.intent.grain, week_start) != after:
            wording.note("last_partial", unit=wording.say(tiers.intent.grain))
    if tiers.intent.period or tiers.intent.filters:
        wording.note("tiers_in_period")
    note_subject(queries, tiers.subject, tiers.activity)
    note_rows(wording, tiers.intent, [tiers.activity])


def _document(wording: Wording, found: list[Tier], limits: Evidence, day: date) -> dict[str, Any]:
    keys = {wording.say(f"tiers_{key}"): key for key in RULES}
    return {
        "kind": "tiers",
        "reference_day": day.isoformat(),
        "only_once": limits.rows[0][1],
        "tiers": [{"tier": keys[tier.name], **tier._asdict()} for tier in found],
    }
