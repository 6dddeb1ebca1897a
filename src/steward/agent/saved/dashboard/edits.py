"""Each reads one kind of change, and returns the dashboard with it made."""

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.parse.segments import QUOTES
from steward.agent.saved.dashboard.layout import key_metrics
from steward.agent.saved.dashboard.parts import GRAMMAR, is_analysis, parts_of
from steward.agent.saved.dashboard.period import grain_for, period_of, words_for
from steward.agent.saved.dashboard.spec import MAX_NAME_LENGTH, MAX_TILES, Dashboard, Tile, key_of
from steward.agent.saved.dashboard.subject import tiles_of
from steward.agent.saved.dashboard.visible import visible_filters
from steward.agent.saved.grammar import trimmed, without
from steward.agent.saved.replay import last_question, question_of, reading_part
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.wording.wording import Wording


def with_tiles(wording: Wording, spec: Dashboard, tiles: list[Tile]) -> Dashboard:
    every = list(spec.tiles)
    for tile in tiles:
        if tile not in [other.model_copy(update={"chosen": {}}) for other in every]:
            every.append(tile.model_copy(update={"chosen": dict(wording.choices.made)}))
    if len(every) > MAX_TILES:
        raise AskBack(wording.say("dashboard_too_many_tiles", limit=MAX_TILES))
    return spec.changed(tiles=tuple(every))


def add(inquiry: Inquiry, spec: Dashboard, text: str) -> Dashboard:
    if GRAMMAR.whole("this", text) is not None:
        return with_tiles(inquiry.queries.wording, spec, tiles_of(inquiry, last_question(inquiry)))
    tiles = [t for part in parts_of(inquiry, text) for t in _read_tiles(inquiry, spec, part.text)]
    return with_tiles(inquiry.queries.wording, spec, tiles)


def remove(inquiry: Inquiry, spec: Dashboard, text: str) -> Dashboard:
    queries = inquiry.queries
    if GRAMMAR.whole("filters", text) is not None:
        return spec.changed(filters=())
    if numbered := GRAMMAR.whole("numbered", text):
        gone = {int(number) for number in GRAMMAR.every("number")[0].findall(numbered["numbers"])}
    else:
        gone = _described(inquiry, spec, text)
    if not gone or not gone <= set(range(1, len(spec.tiles) + 1)):
        raise AskBack(queries.wording.say("dashboard_no_such_tile"))
    kept = tuple(tile for number, tile in enumerate(spec.tiles, 1) if number not in gone)
    if not kept:
        raise AskBack(queries.wording.say("dashboard_last_tile"))
    return spec.changed(tiles=kept)


def rename(inquiry: Inquiry, spec: Dashboard, text: str) -> Dashboard:
    name = text.strip(QUOTES + " ")
    if noun := GRAMMAR.search("last_noun", name):
        name = trimmed(without(name, noun))
    if not key_of(name) or len(name) > MAX_NAME_LENGTH:
        raise AskBack(inquiry.queries.wording.say("dashboard_bad_name", limit=MAX_NAME_LENGTH))
    return spec.changed(name=name)


def narrow(inquiry: Inquiry, spec: Dashboard, text: str) -> Dashboard:
    """A period, filters or both, read like a follow-up to a question."""
    queries = inquiry.queries
    base = Intent(
        measures=_lead(queries.wording, spec), filters=visible_filters(inquiry, spec.filters)
    )
    with reading_part(inquiry, text):
        read = inquiry.parser.intent(text, base)
    words = words_for(inquiry, text, read.period)
    rest = read.model_copy(update={"filters": base.filters, "period": None})
    if rest != base or not queries.is_follow_up or (read.period and not words):
        raise AskBack(queries.wording.say("dashboard_not_a_setting"))
    queries.protect_values(read.filters)
    return spec.changed(filters=read.filters, period=words or spec.period)


def is_setting(inquiry: Inquiry, text: str) -> bool:
    """Whether a bare message, such as "only North", names no more than values and dates."""
    try:
        draft = inquiry.parser.draft(text, has_measures=True)
    except AskBack:
        return False
    groups = [token for token in draft.names("group") if token not in draft.cleared]
    is_question = draft.names("measure") or groups or draft.grain or draft.rank
    return not is_question and bool(
        draft.windows or draft.cleared or draft.tokens.of_kind("value") or draft.names("condition")
    )


def _lead(wording: Wording, spec: Dashboard) -> tuple[Measure, ...]:
    intents = (tile.intent for tile in spec.tiles if tile.intent and tile.intent.measures)
    return next((intent.measures[:1] for intent in intents), None) or key_metrics(wording)[:1]


def _read_tiles(inquiry: Inquiry, spec: Dashboard, text: str) -> list[Tile]:
    """With no measure, as in "by region", it is about the dashboard's first."""
    queries = inquiry.queries
    wording = queries.wording
    if is_analysis(inquiry, text):
        return tiles_of(inquiry, question_of(wording, text))
    text = _without_tile_words(text)
    lead = _lead(wording, spec)
    with reading_part(inquiry, text):
        intent = inquiry.parser.intent(text, Intent(measures=lead))
    if not intent.measures and not intent.rows_of and not intent.ranking:
        return [Tile(intent=intent.model_copy(update={"measures": lead}))]
    if "trend" in inquiry.parser.draft(text, has_measures=True).marks and not intent.period:
        return [Tile(intent=intent.model_copy(update={"grain": None}), is_trend=True)]
    first = [wording.measure(lead[0])] if queries.is_follow_up else []
    return tiles_of(inquiry, question_of(wording, *first, text))


def _without_tile_words(text: str) -> str:
    found = GRAMMAR.whole("tile", text)
    return found["what"] if found else text


def _described(inquiry: Inquiry, spec: Dashboard, text: str) -> set[int]:
    """The tiles that have all that the words name. Asks if there are several."""
    queries, said = inquiry.queries, f" {key_of(_without_tile_words(text))} "
    wording = queries.wording
    tiles = dict(enumerate(spec.tiles, 1))
    worded = {
        n: f" {key_of(' '.join(t.question.messages))} " for n, t in tiles.items() if t.question
    }
    if exact := {number for number, words in worded.items() if words == said}:
        return exact
    fits = {number for number, words in worded.items() if said in words}
    if not is_analysis(inquiry, text):
        for wanted in _read_tiles(inquiry, spec, text):
            fits |= {n for n, tile in tiles.items() if _has(inquiry, spec, tile, wanted)}
    if len(fits) < 2:
        return fits
    options = {wording.say("dashboard_tile", number=number): {number} for number in sorted(fits)}
    options = {wording.say("dashboard_all_of_them"): fits} | options
    return wording.choices.pick("tile", wording.say("dashboard_which_tile"), options)


def _has(inquiry: Inquiry, spec: Dashboard, tile: Tile, wanted: Tile) -> bool:
    own, said, queries = tile.intent, wanted.intent, inquiry.queries
    if own is None or said is None:
        return False
    words = spec.period or queries.wording.say("dashboard_default_period")
    grain = grain_for(period_of(inquiry, words)) if tile.is_trend else own.grain
    return (
        set(said.measures) <= set(own.measures)
        and set(said.filters) <= set(own.filters)
        and all(any(queries.definitions.same(a, b) for b in own.groups) for a in said.groups)
        and (bool(grain) if wanted.is_trend else said.grain in (None, grain))
    )
