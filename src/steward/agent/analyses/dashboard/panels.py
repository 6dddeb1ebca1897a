"""Runs one tile as the viewer."""

from dataclasses import dataclass, field
from typing import Literal

from steward.agent.analyses.dashboard.period import grain_for
from steward.agent.analyses.dashboard.spec import Tile
from steward.agent.analyses.dashboard.visible import visible_intent
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.saved.replay import has_dates, is_dated, replay
from steward.agent.analyses.saved.spec import SavedQuestion
from steward.agent.answer import Answer, Evidence
from steward.agent.asking import AskBack
from steward.agent.compile.listing import listed_table
from steward.agent.compile.plan import Plan
from steward.agent.intent import Filter, Intent, Period
from steward.agent.reply.access_scope import scope_of
from steward.agent.reply.cells import format_cell
from steward.agent.reply.chart import Spec, chart_of
from steward.agent.reply.empty import is_empty
from steward.agent.reply.notices import assumptions
from steward.agent.reply.sentence import Sentence, capitalised
from steward.agent.sanity.warnings import warn_of_oddities
from steward.agent.work import Work
from steward.agent.workflow import run_intent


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
    caveats: list[str] = field(default_factory=list)  # an analysis's, which may be either


def run_tile(inquiry: Inquiry, tile: Tile, setting: Setting) -> Panel:
    if tile.question is None:
        own = visible_intent(inquiry, tile.intent or Intent())
        return _intent_panel(inquiry, tile.model_copy(update={"intent": own}), own, setting)
    if tile.is_analysis:
        return _analysis_panel(inquiry, tile, tile.question, setting)
    found = replay(inquiry, tile.question)
    if isinstance(found, Answer):
        raise AskBack(inquiry.work.say("dashboard_tile_changed"))
    return _intent_panel(inquiry, tile, found, setting)


def _intent_panel(inquiry: Inquiry, tile: Tile, own: Intent, setting: Setting) -> Panel:
    work = inquiry.work
    if tile.is_trend:
        own = own.model_copy(update={"grain": grain_for(setting.period)})
    asked, exceptions = _within(work, tile, own, setting)
    intent = inquiry.prepared(asked)
    plan, result, evidence = run_intent(work, intent)
    scope, empty = scope_of(work, result), is_empty(plan, evidence)
    if not empty:
        warn_of_oddities(work, intent, plan, evidence)
    # The dashboard's heading gives its period and filters once.
    bare = intent.model_copy(update={"period": own.period, "filters": own.filters})
    sentence = Sentence(work, bare, plan, evidence, "")
    panel = Panel(
        tile,
        "kpi" if is_kpi(own) else "trend" if own.grain else "breakdown",
        _ranked(work, sentence.title(), own, evidence),
        capitalised(work.say("no_rows")) if empty else "",
        (evidence,),
        scope=scope,
        is_empty=empty,
        is_certified=bool(intent.measures)
        and all(
            work.definitions.metric(m).curated and not (m.filters or m.waived)
            for m in intent.measures
        ),
        exceptions=exceptions,
        warnings=list(work.notices),
        notes=list(assumptions(work, intent, evidence)),
    )
    if not empty and panel.kind == "kpi":
        panel.text, panel.growth, panel.previous = (
            _cell(work, plan, evidence, role) for role in ("value", "growth", "previous")
        )
    elif not empty:
        panel.text = sentence.text()
        panel.chart = chart_of(plan, evidence, panel.title, work.naming.language)
    return panel


def _within(work: Work, tile: Tile, own: Intent, setting: Setting) -> tuple[Intent, list[str]]:
    definitions, period = work.definitions, setting.period
    tables = [table for measure in own.measures for table in definitions.tables(measure)]
    tables = tables or [listed_table(definitions, own)]
    usable = [f for f in setting.filters if all(definitions.reaches(t, f.field) for t in tables)]
    exceptions = _unfiltered(work, [f for f in setting.filters if f not in usable])
    intent = own.model_copy(update={"filters": (*own.filters, *usable)})
    if period and tile.intent and is_dated(work, own):
        is_compared = is_kpi(own) and period.start and period.end
        compare = period.length if is_compared else None
        intent = intent.model_copy(update={"period": period, "compare": compare})
    elif period and not own.period:
        exceptions.append(work.say("all_time"))
    return intent, exceptions


def _analysis_panel(
    inquiry: Inquiry, tile: Tile, question: SavedQuestion, setting: Setting
) -> Panel:
    """The setting is added in words, which an analysis either accounts for or rejects."""
    work, naming = inquiry.work, inquiry.work.naming
    when = "" if has_dates(inquiry, question) else setting.period_words
    conditions = naming.listed(map(naming.filter, setting.filters))
    where = conditions and work.say("where", conditions=conditions)
    attempts = list(dict.fromkeys([(when, where), ("", where), (when, ""), ("", "")]))
    for attempt in attempts:
        *earlier, text = question.messages
        messages = (*earlier, " ".join(filter(None, (text, *attempt))))
        work.notices.clear()
        try:
            answer = replay(inquiry, question.model_copy(update={"messages": messages}))
            break
        except AskBack as back:
            if attempt == attempts[-1] or back.key == "large_scan":
                raise
    if not isinstance(answer, Answer):
        raise AskBack(work.say("dashboard_tile_changed"))
    exceptions = [] if attempt[1] else _unfiltered(work, list(setting.filters))
    exceptions += [] if attempt[0] or not setting.period else [work.say("dashboard_own_dates")]
    return Panel(
        tile,
        "analysis",
        capitalised(work.say("pause").join(question.messages)),
        answer.text,
        answer.evidence,
        answer.chart,
        is_certified=answer.basis == "certified",
        exceptions=exceptions,
        caveats=list(work.notices),
    )


def is_kpi(intent: Intent) -> bool:
    extras = (intent.groups, intent.grain, intent.share, intent.across, intent.against_target)
    return len(intent.measures) == 1 and not any(extras)


def _cell(work: Work, plan: Plan, evidence: Evidence, role: str) -> str:
    for output, cell in zip(plan.outputs, evidence.rows[0], strict=True):
        if output.role == role and (cell is not None or role == "value"):
            return format_cell(cell, output.format, work.naming.language)
    return ""


def _ranked(work: Work, title: str, intent: Intent, evidence: Evidence) -> str:
    ranking = intent.ranking
    if not (ranking and ranking.limit and len(evidence.rows) >= ranking.limit):
        return title
    key = "dashboard_top" if ranking.descending else "dashboard_bottom"
    return work.say("aside", main=title, aside=work.say(key, count=ranking.limit))


def _unfiltered(work: Work, filters: list[Filter]) -> list[str]:
    return [work.say("dashboard_unfiltered", name=work.naming.field(f.field)) for f in filters]
