"""Reads what a new dashboard is to show."""

from typing import Literal, NamedTuple

from steward.agent.analyses.runner import Runner
from steward.agent.analyses.tiers.task import Tiers
from steward.agent.parse.cues import Cues
from steward.agent.parse.message import Message
from steward.agent.saved.dashboard.layout import is_plain, key_metrics, with_measures
from steward.agent.saved.dashboard.spec import MAX_NAME_LENGTH
from steward.agent.saved.dashboard.tasks import MakeDashboard
from steward.agent.saved.reading import with_all_time
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Filter, Measure
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task

CUES = Cues(__file__)
SHORT_NAME = 30


class Cut(NamedTuple):
    """Words or signs that may stand between two questions."""

    start: int
    end: int
    sort: Literal["and", "with", "showing"]


class Part(NamedTuple):
    message: Message
    is_topic: bool = False  # it is followed by "showing" or the like, so it bears on the rest


def read_subject(analyses: Runner, message: Message) -> MakeDashboard:
    """Returns a dashboard: a whole layout for one plain question, or a tile each for several."""
    wording, parts = message.wording, split_questions(analyses, message)
    topic = short_name(parts[0].message) if parts else ""
    parts = _without_mere_name(analyses, parts)
    about: Task | None = None
    period: PeriodSpec | None = None
    filters: tuple[Filter, ...] = ()
    plain: list[Query] = []
    others: list[Task] = []
    for part, is_topic in parts:
        asks_key_metrics = part.take(CUES["key_metrics"]) is not None
        tiers = next((task for task in others if isinstance(task, Tiers)), None)
        if asks_key_metrics and tiers and not about and part.take(CUES["each_tier"]):
            part.finish()
            about = others.pop(others.index(tiers))
            continue
        task = Query() if asks_key_metrics and part.is_spent else read_question(analyses, part)
        if asks_key_metrics and isinstance(task, Tiers) and not about:
            about = task
        elif isinstance(task, Query) and is_plain(task) and _fits(task.period, period):
            period, query = period or task.period, task.model_copy(update={"period": None})
            if is_topic or len(parts) == 1:
                filters, query = query.filters, query.model_copy(update={"filters": ()})
            if asks_key_metrics or query != Query() or not is_topic:
                plain.append(with_measures(wording, query, filters))
        elif asks_key_metrics:
            raise NotUnderstood(wording.say("too_much_at_once"))
        else:
            others.append(task)
    if plain and not (about or others):
        if len(plain) == 1:
            about, plain = plain[0], []
        elif all(query == Query(measures=query.measures) for query in plain):
            measures = dict.fromkeys(measure for query in plain for measure in query.measures)
            about, plain = Query(measures=tuple(measures)), []
    tiles = (*plain, *others)
    return MakeDashboard(about=about, tiles=tiles, period=period, filters=filters, topic=topic)


def read_question(analyses: Runner, message: Message, lead: tuple[Measure, ...] = ()) -> Task:
    """Reads one question. One that names no measure, such as "by region", is about `lead`.

    With no lead, such a question comes back without measures if it is plain.
    """
    problem = None
    try:
        task = analyses.read(message.copy(), Last())
        if not isinstance(task, Query) or task.measures:
            return with_all_time(message, task)
    except AskBack as back:
        if back.key:
            raise
        problem = back
    measures = lead or key_metrics(message.wording)[:1]
    try:
        query, is_edit = message.query(Query(measures=measures), as_figure=True)
    except NotUnderstood as gap:
        raise problem or gap from None
    query = with_all_time(message, query)
    is_bare = is_edit and not lead and query.measures == measures and is_plain(query)
    return query.model_copy(update={"measures": ()}) if is_bare else query


def split_questions(analyses: Runner, message: Message) -> list[Part]:
    """Cuts "revenue by region and monthly orders" in two, not "revenue and orders by region"."""
    cuts = _cuts(message)
    parts: list[Part] = []
    start = 0
    for cut, end in zip(cuts, [*(cut.start for cut in cuts[1:]), None], strict=False):
        before, after = message.part(start, cut.start), message.part(cut.end, end)
        if before.is_spent:
            start = cut.end
        elif not after.is_spent and _begins_anew(analyses, before, cut, after):
            parts.append(Part(before, is_topic=not parts and cut.sort != "and"))
            start = cut.end
    return [part for part in (*parts, Part(message.part(start))) if not part.message.is_spent]


def short_name(message: Message) -> str:
    """Returns the message's words as a name, up to its first "by" or "in" if they are many."""
    if not (words := [token for token in message.tokens() if not token.has("filler")]):
        return ""
    message = message.part(words[0].start, words[-1].end)
    links = message.tokens().words("by", "prep")
    name = message.written()
    if len(name) > SHORT_NAME:
        heads = (message.part(end=link.start).written() for link in links)
        name = next(filter(None, heads), name)
    room = MAX_NAME_LENGTH - 4  # for a number
    return name if len(name) <= room else name[:room].rsplit(" ", 1)[0]


def _fits(own: PeriodSpec | None, dashboards: PeriodSpec | None) -> bool:
    return own is None or dashboards in (None, own)


def _cuts(message: Message) -> list[Cut]:
    """Returns the places to cut at, but for those inside a name, a number or a longer phrase."""
    tokens = message.tokens()
    if not tokens:
        return []
    # These signs are no atoms, so no cue can hold them.
    signs = (at for at in range(tokens[0].start, tokens[-1].end) if message.text[at] in ";:")
    found = [Cut(at, at + 1, "and") for at in signs]
    unsearched = message.copy()
    for sort in ("showing", "with", "and"):
        while cue := unsearched.take(CUES[sort]):
            found.append(Cut(cue.start, cue.end, sort))
    cuts: list[Cut] = []
    for cut in sorted(found):
        touched = (token for token in tokens if token.start < cut.end and cut.start < token.end)
        if any(token.start < cut.start or cut.end < token.end for token in touched):
            continue
        if cuts and not message.part(cuts[-1].end, cut.start).written():  # as in ", and"
            first = cuts.pop()
            cut = Cut(first.start, cut.end, first.sort if cut.sort == "and" else cut.sort)
        cuts.append(cut)
    return cuts


def _begins_anew(analyses: Runner, before: Message, cut: Cut, after: Message) -> bool:
    if cut.sort == "showing" or after.find(CUES["key_metrics"]):
        return True
    following = _if_understood(analyses, after)
    if not isinstance(following, Query):
        return following is not None
    if not following.measures or following.thresholds:
        return False
    # With no list before it, ", and" joins two questions, not two measures.
    signs = before.text[cut.start : cut.end]
    if ";" in signs or (signs != "," and signs.startswith(",") and "," not in before.written()):
        return True
    earlier = _if_understood(analyses, before)
    is_measures = isinstance(earlier, Query) and earlier == Query(measures=earlier.measures)
    return cut.sort == "with" or not is_measures


def _if_understood(analyses: Runner, message: Message) -> Task | None:
    try:
        return analyses.read(message.copy(), Last())
    except AskBack as back:
        if back.key:  # which meaning is meant decides where the cut goes
            raise
        return None


def _without_mere_name(analyses: Runner, parts: list[Part]) -> list[Part]:
    """In "for marketing, showing …" the topic is no data. It is left out only with consent."""
    if len(parts) < 2 or not parts[0].is_topic:
        return parts
    topic = parts[0].message
    if topic.find(CUES["key_metrics"]) or _if_understood(analyses, topic):
        return parts
    if not topic.tokens(search=True).of_kind("unknown"):
        return parts
    wording = topic.wording
    consent = wording.say("dashboard_use_as_name")
    if wording.choices.made.get("only_name") != consent:
        question = wording.say("dashboard_only_name", words=topic.written())
        raise NotUnderstood(question, key="only_name", choices=[consent])
    return parts[1:]
