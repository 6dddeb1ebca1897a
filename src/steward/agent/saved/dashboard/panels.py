"""Runs one tile as the viewer."""

from dataclasses import dataclass, field
from typing import Literal

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.compile.listing import listed_table
from steward.agent.compile.plan import Plan
from steward.agent.present.chart import Spec, chart_of
from steward.agent.present.empty import is_empty
from steward.agent.present.notices import assumptions
from steward.agent.present.sentence import Sentence, capitalised
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.intents import run_intent
from steward.agent.queries.sanity.warnings import warn_of_oddities
from steward.agent.saved.dashboard.period import grain_for
from steward.agent.saved.dashboard.spec import Tile
from steward.agent.saved.dashboard.visible import visible_intent
from steward.agent.saved.replay import has_dates, is_dated, replay
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.answer import Answer, Evidence
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Filter, Intent, Period
from steward.agent.wording.cells import format_cell
from steward.agent.wording.wording import Wording


@dataclass(frozen=True)
class Setting:
    """What a dashboard asks of all its tiles."""

    period: Period | None
    period_words: str  # empty for the default, which an analysis does not take
    filters: tuple[Filter, ...]


@dataclass
class Panel:
    """A tile with its results."""

    tile: Tile
    kind: Literal["kpi", "trend", "breakdown", "analysis"]
    title: str
    text: str  # a KPI's figure, or a sentence
    evidence: tuple[Evidence, ...]
    chart: Spec | None = None
    growth: str = ""
    previous: str = ""
    scope: str = ""
    is_empty: bool = False
    is_certified: bool = False
    exceptions: list[str] = field(default_factory=list)  # where it departs from the setting
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # definitions and dates
    catalog_rules: list[str] = field(default_factory=list)  # an analysis's, which may be either


def run_tile(inquiry: Inquiry, tile: Tile, setting: Setting) -> Panel:
    if tile.question is None:
        own = visible_intent(inquiry, tile.intent or Intent())
        return _intent_panel(inquiry, tile.model_copy(update={"intent": own}), own, setting)
    if tile.is_analysis:
        return _analysis_panel(inquiry, tile, tile.question, setting)
    found = replay(inquiry, tile.question)
    if isinstance(found, Answer):
        raise AskBack(inquiry.queries.wording.say("dashboard_tile_changed"))
    return _intent_panel(inquiry, tile, found, setting)


def _intent_panel(inquiry: Inquiry, tile: Tile, own: Intent, setting: Setting) -> Panel:
    queries = inquiry.queries
    wording = queries.wording
    if tile.is_trend:
        own = own.model_copy(update={"grain": grain_for(setting.period)})
    asked, exceptions = _within(wording, tile, own, setting)
    intent = inquiry.prepared(asked)
    plan, result, evidence = run_intent(queries, intent)
    scope, empty = scope_of(wording, result), is_empty(plan, evidence)
    if not empty:
        warn_of_oddities(queries, intent, plan, evidence)
    # The dashboard's heading gives its period and filters once.
    bare = intent.model_copy(update={"period": own.period, "filters": own.filters})
    sentence = Sentence(wording, bare, plan, evidence, "")
    panel = Panel(
        tile,
        "kpi" if is_kpi(own) else "trend" if own.grain else "breakdown",
        _ranked(wording, sentence.title(), own, evidence),
        capitalised(wording.say("no_rows")) if empty else "",
        (evidence,),
        scope=scope,
        is_empty=empty,
        is_certified=bool(intent.measures)
        and all(
            queries.definitions.metric(m).curated and not (m.filters or m.waived)
            for m in intent.measures
        ),
        exceptions=exceptions,
        warnings=list(wording.notices),
        notes=list(assumptions(queries, intent, evidence)),
    )
    if not empty and panel.kind == "kpi":
        panel.text, panel.growth, panel.previous = (
            _cell(wording, plan, evidence, role) for role in ("value", "growth", "previous")
        )
    elif not empty:
        panel.text = sentence.text()
        panel.chart = chart_of(plan, evidence, panel.title, wording.language)
    return panel


def _within(
    wording: Wording, tile: Tile, own: Intent, setting: Setting
) -> tuple[Intent, list[str]]:
    definitions, period = wording.definitions, setting.period
    tables = [table for measure in own.measures for table in definitions.tables(measure)]
    tables = tables or [listed_table(definitions, own)]
    usable = [f for f in setting.filters if all(definitions.reaches(t, f.field) for t in tables)]
    exceptions = _unfiltered(wording, [f for f in setting.filters if f not in usable])
    intent = own.model_copy(update={"filters": (*own.filters, *usable)})
    if period and tile.intent and is_dated(wording, own):
        is_compared = is_kpi(own) and period.start and period.end
        compare = period.length if is_compared else None
        intent = intent.model_copy(update={"period": period, "compare": compare})
    elif period and not own.period:
        exceptions.append(wording.say("all_time"))
    return intent, exceptions


def _analysis_panel(
    inquiry: Inquiry, tile: Tile, question: SavedQuestion, setting: Setting
) -> Panel:
    """The setting is added in words, which an analysis either accounts for or rejects."""
    wording = inquiry.queries.wording
    when = "" if has_dates(inquiry, question) else setting.period_words
    conditions = wording.listed(map(wording.filter, setting.filters))
    where = conditions and wording.say("where", conditions=conditions)
    attempts = list(dict.fromkeys([(when, where), ("", where), (when, ""), ("", "")]))
    for attempt in attempts:
        *earlier, text = question.messages
        messages = (*earlier, " ".join(filter(None, (text, *attempt))))
        wording.notices.clear()
        try:
            answer = replay(inquiry, question.model_copy(update={"messages": messages}))
            break
        except AskBack as back:
            if attempt == attempts[-1] or back.key == "large_scan":
                raise
    if not isinstance(answer, Answer):
        raise AskBack(wording.say("dashboard_tile_changed"))
    exceptions = [] if attempt[1] else _unfiltered(wording, list(setting.filters))
    exceptions += [] if attempt[0] or not setting.period else [wording.say("dashboard_own_dates")]
    return Panel(
        tile,
        "analysis",
        capitalised(wording.say("pause").join(question.messages)),
        answer.text,
        answer.evidence,
        answer.chart,
        is_certified=answer.basis == "certified",
        exceptions=exceptions,
        catalog_rules=list(wording.notices),
    )


def is_kpi(intent: Intent) -> bool:
    extras = (intent.groups, intent.grain, intent.share, intent.across, intent.against_target)
    return len(intent.measures) == 1 and not any(extras)


def _cell(wording: Wording, plan: Plan, evidence: Evidence, role: str) -> str:
    for output, cell in zip(plan.outputs, evidence.rows[0], strict=True):
        if output.role == role and (cell is not None or role == "value"):
            return format_cell(cell, output.format, wording.language)
    return ""


def _ranked(wording: Wording, title: str, intent: Intent, evidence: Evidence) -> str:
    ranking = intent.ranking
    if not (ranking and ranking.limit and len(evidence.rows) >= ranking.limit):
        return title
    key = "dashboard_top" if ranking.descending else "dashboard_bottom"
    return wording.say("aside", main=title, aside=wording.say(key, count=ranking.limit))


def _unfiltered(wording: Wording, filters: list[Filter]) -> list[str]:
    return [wording.say("dashboard_unfiltered", name=wording.field(f.field)) for f in filters]
