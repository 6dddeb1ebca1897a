"""Reads what a dashboard is to show into tiles, a period and filters."""

from dataclasses import dataclass, field

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.layout import figures, full_layout, key_metrics
from steward.agent.saved.dashboard.panels import is_kpi
from steward.agent.saved.dashboard.parts import GRAMMAR, Part, is_analysis, parts_of
from steward.agent.saved.dashboard.period import words_for
from steward.agent.saved.dashboard.spec import Tile, key_of
from steward.agent.saved.grammar import trimmed, without
from steward.agent.saved.replay import has_dates, question_of, reading_part, replay
from steward.agent.saved.spec import SavedQuestion
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Filter, Intent, Measure

_PLAIN = {"measures", "groups", "filters", "period", "grain", "dated_by", "zone"}


@dataclass
class Subject:
    tiles: list[Tile] = field(default_factory=list)
    period: str = ""
    filters: tuple[Filter, ...] = ()


def read_subject(inquiry: Inquiry, text: str) -> Subject:
    """One plain question gets a whole layout. Several get a tile each."""
    queries, subject = inquiry.queries, Subject()
    wording = queries.wording
    parts = _without_mere_name(inquiry, parts_of(inquiry, text)) or [Part("")]
    plain: list[Intent] = []
    for part in parts:
        if tiles := _by_analysis(inquiry, part.text, subject.tiles):
            subject.tiles += tiles
            continue
        intent = None if is_analysis(inquiry, part.text) else read_plain(inquiry, part.text)
        words = intent and intent.period and words_for(inquiry, part.text, intent.period)
        if not intent or (intent.period and (not words or subject.period not in ("", words))):
            subject.tiles += tiles_of(inquiry, question_of(wording, part.text))
            continue
        subject.period = words or subject.period or words_for(inquiry, part.text, None) or ""
        if part.is_topic or len(parts) == 1:
            subject.filters, intent = intent.filters, intent.model_copy(update={"filters": ()})
        if intent.measures or intent.groups or not part.is_topic:
            plain.append(_with_measures(inquiry, intent, subject.filters))
    plain = list(dict.fromkeys(plain))
    if len(plain) == 1 and not subject.tiles:
        subject.tiles = full_layout(wording, plain[0], subject.filters)
    elif plain and not subject.tiles and all(i == Intent(measures=i.measures) for i in plain):
        measures = tuple(dict.fromkeys(m for intent in plain for m in intent.measures))
        subject.tiles = full_layout(wording, Intent(measures=measures), subject.filters)
    else:
        subject.tiles[:0] = [tile for intent in plain for tile in _as_asked(intent)]
    subject.tiles.sort(key=lambda tile: tile.is_trend or not (tile.intent and is_kpi(tile.intent)))
    return subject


def tiles_of(inquiry: Inquiry, question: SavedQuestion) -> list[Tile]:
    found = replay(inquiry, question)
    if isinstance(found, Answer):
        return [Tile(question=question, is_analysis=True)]
    if found.period or found.compare or has_dates(inquiry, question):
        return [Tile(question=question)]
    return _as_asked(found)


def read_plain(inquiry: Inquiry, text: str) -> Intent | None:
    """Measures, groups, filters and dates and no more; with no measures for the key metrics."""
    queries = inquiry.queries
    if key := GRAMMAR.search("key_metrics", text):
        each = key.groupdict().get("each")
        text = trimmed(without(text, key, f" by {each} " if each else " "))
    if not text:
        return Intent()
    with reading_part(inquiry, text):
        intent = inquiry.parser.intent(text, Intent(measures=key_metrics(queries.wording)[:1]))
    if queries.is_follow_up and intent.measures == key_metrics(queries.wording)[:1]:
        intent = intent.model_copy(
            update={"measures": () if _is_plain(intent) else intent.measures}
        )
    elif intent.rows_of and not intent.groups and not intent.ranking:
        counted = (Measure(rows_of=intent.rows_of),)
        intent = intent.model_copy(update={"measures": counted, "rows_of": ""})
    return intent if _is_plain(intent) else None


def _is_plain(intent: Intent) -> bool:
    return intent.model_dump(exclude_defaults=True).keys() <= _PLAIN


def _with_measures(inquiry: Inquiry, intent: Intent, filters: tuple[Filter, ...]) -> Intent:
    fields = [*intent.groups, *(condition.field for condition in (*filters, *intent.filters))]
    measures = intent.measures or key_metrics(inquiry.queries.wording, fields)
    intent = intent.model_copy(update={"measures": measures, "period": None})
    # Asked now, since a tile would only be marked as one that the filter does not reach.
    inquiry.prepared(intent.model_copy(update={"filters": (*intent.filters, *filters)}))
    return intent


def _as_asked(intent: Intent) -> list[Tile]:
    is_split = intent.groups or intent.grain or not intent.measures or not _is_plain(intent)
    return [Tile(intent=intent)] if is_split else figures(intent)


def _by_analysis(inquiry: Inquiry, text: str, earlier: list[Tile]) -> list[Tile]:
    """ "Each one's key metrics", where an earlier tile's analysis makes the groups."""
    queries, found = inquiry.queries, GRAMMAR.whole("key_metrics", text)
    wording = queries.wording
    named = set(key_of(found.get("each", "")).split()) if found else set()
    for question in (tile.question for tile in earlier if tile.is_analysis and tile.question):
        groups = question.messages[-1]
        if named & set(key_of(groups).split()):
            names = [wording.measure(measure) for measure in key_metrics(wording)]
            kpis = figures(Intent(measures=key_metrics(wording)))
            texts = [
                wording.say("dashboard_each", name=wording.listed(names), groups=groups),
                wording.say("dashboard_each_trend", name=names[0], groups=groups),
            ]
            return [*kpis, *(t for each in texts for t in _if_answerable(inquiry, each))]
    return []


def _if_answerable(inquiry: Inquiry, text: str) -> list[Tile]:
    """For a tile that Steward proposes, and nobody asked for in these words."""
    try:
        return tiles_of(inquiry, question_of(inquiry.queries.wording, text))
    except AskBack:
        return []


def _without_mere_name(inquiry: Inquiry, parts: list[Part]) -> list[Part]:
    """In "for marketing, showing …" the topic is no data. It is dropped only with consent."""
    queries = inquiry.queries
    wording = queries.wording
    if len(parts) < 2 or not parts[0].is_topic or is_analysis(inquiry, parts[0].text):
        return parts
    tokens = inquiry.parser.tokens(parts[0].text)
    if not tokens.of_kind("unknown"):
        return parts
    question = wording.say("dashboard_only_name", words=parts[0].text)
    wording.choices.pick(
        "only_name", question, {wording.say("dashboard_use_as_name"): 1}, confirm=True
    )
    return parts[1:]
