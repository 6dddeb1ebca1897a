"""Makes tasks of what earlier releases saved as sentences.

A migration cannot read a sentence, since that takes its author's view of the catalog. So each is
read when it is first used, as its owner, and the task is stored. One that cannot be read is kept.
"""

import json
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import Any

from steward.agent.analyses.registry import ANALYSES
from steward.agent.analyses.runner import Runner
from steward.agent.language import ATOM, LANGUAGES
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.segments import QUOTES
from steward.agent.saved.dashboard.spec import (
    DEFAULT_PERIOD,
    Dashboard,
    Tile,
    TracedDashboard,
    narrowed,
)
from steward.agent.saved.schedule.spec import Schedule
from steward.agent.saved.spec import LARGE_SCAN, SavedQuestion, is_dated
from steward.agent.scope.definitions import UnknownName
from steward.agent.tasks.answer import Question
from steward.agent.tasks.asking import AskBack, Choices, Declined, NotUnderstood
from steward.agent.tasks.intent import Filter
from steward.agent.tasks.period_specs import PeriodSpec
from steward.agent.tasks.periods import Period
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold
from steward.core.errors import StewardError

CUES = Cues(__file__)
ParserFor = Callable[[Question], Parser]  # with the asker's access and the names that they taught

# By the kind of task, the further words that its reader passed over.
_IGNORED_BY = {
    "anomalies": "ignored_in_anomalies",
    "forecast": "ignored_in_forecasts",
    "experiment": "ignored_in_experiments",
    "drivers": "ignored_in_drivers",
    "funnel": "ignored_in_journeys",
    "cohort": "ignored_in_journeys",
    "tiers": "ignored_in_journeys",
}
_UNREADABLE = (AskBack, Declined, StewardError, UnknownName)


def load_dashboard(stored: str) -> TracedDashboard:
    """Returns a stored dashboard of any release. Its sentences are not read yet."""
    spec = json.loads(stored)
    if isinstance(spec.get("period"), str):
        spec["period_words"] = spec.pop("period")
    for tile in spec["tiles"]:
        if _upgrade_tile(tile):
            spec["accepts_large_scans"] = True
    return TracedDashboard.model_validate(spec)


def load_schedule(stored: str) -> Schedule:
    """Returns a stored digest or alert of any release. Its sentence is not read yet."""
    spec = json.loads(stored)
    if "intent" in (watch := spec.get("watch", {})):
        watch["query"] = watch.pop("intent")
    if LARGE_SCAN in spec.get("question", {}).get("chosen", {}):
        spec["accepts_large_scans"] = True
    if spec.get("is_windowed") and "question" in spec:
        spec["question"]["is_analysis"] = False
    return Schedule.model_validate(spec)


def dashboard_with_tasks(parser_for: ParserFor, owner: str, spec: Dashboard) -> Dashboard:
    """Returns the dashboard with a task or a period for each sentence that can be read."""
    if all(tile.task for tile in spec.tiles) and not spec.has_unread_period:
        return spec
    parser = owners_parser(parser_for, owner)
    if parser is None:
        return spec
    period = period_of(parser, spec.period_words) if spec.has_unread_period else spec.period
    return spec.changed(
        period=period, tiles=tuple(_with_task(parser, t, spec.filters) for t in spec.tiles)
    )


def schedule_with_task(parser_for: ParserFor, owner: str, spec: Schedule) -> Schedule:
    """Returns the digest with the task of its sentence, if that can be read."""
    if spec.task or spec.question is None or not (parser := owners_parser(parser_for, owner)):
        return spec
    return spec.model_copy(update={"task": task_of(parser, spec.question)})


def period_of(parser: Parser, words: str) -> PeriodSpec | None:
    """Returns the period that a dashboard's words meant. They name no data."""
    with suppress(*_UNREADABLE):
        message = Message(parser, words)
        period = message.take_period()
        return period if message.is_spent else None
    return None


def task_of(
    parser: Parser, question: SavedQuestion, filters: tuple[Filter, ...] = ()
) -> Task | None:
    """Returns the task that the messages and choices meant, or None if that is not certain.

    The parser must be their author's. No model reads them. The task runs once if there are choices,
    since only running it turns a label into a choice that a task can hold. `filters` are a
    dashboard's, which some of those choices may be about.
    """
    wording = parser.queries.wording
    analyses = Runner(ANALYSES, parser.queries)
    before = wording.language, wording.choices, wording.notices, wording.typed
    chosen = {choice_key(parser, key): label for key, label in question.chosen.items()}
    # The language of an intent's labels was not recorded.
    languages = LANGUAGES if question.intent else (question.language,)
    try:
        for wording.language in languages:
            wording.choices, wording.notices = Choices(chosen), []
            with suppress(*_UNREADABLE):
                task = _read(parser, analyses, question)
                return _with_choices(wording, analyses, task, filters) if question.chosen else task
        return None
    finally:
        wording.language, wording.choices, wording.notices, wording.typed = before


def choice_key(parser: Parser, key: str) -> str:
    """Returns today's key of a choice. That of a measure to use instead once held its label."""
    if (label := key.removeprefix("instead:")) != key:
        with suppress(*_UNREADABLE):
            for measure in Message(parser, label).query(as_figure=True).query.measures[:1]:
                return f"instead:{parser.queries.definitions.metric(measure).name}"
    return key


def reworded(parser: Parser, text: str, last: Last) -> str:
    """Returns a question of an earlier release without the words that would stop it now."""
    analyses = Runner(ANALYSES, parser.queries)
    for message, ignored in _wordings(Message(parser, text)):
        try:
            if ignored not in (None, _IGNORED_BY.get(analyses.read(message.copy(), last).kind)):
                continue
        except _UNREADABLE as back:
            if ignored or not (isinstance(back, AskBack) and back.key):
                continue
        return _text_of(message)
    return text


def _text_of(message: Message) -> str:
    """Returns the message's text without the words that were taken out."""
    kept = ATOM.sub(lambda atom: message.part(*atom.span()).written(), message.text)
    return " ".join(kept.split())


def _upgrade_tile(tile: dict[str, Any]) -> bool:
    """Gives a stored tile today's keys. Returns whether its author had accepted a large scan."""
    chosen, is_analysis = tile.pop("chosen", {}), tile.pop("is_analysis", False)
    if "intent" in tile and chosen:
        tile["question"] = {"intent": tile.pop("intent"), "chosen": chosen}
    elif "intent" in tile:
        tile["task"] = {"kind": "query", **tile.pop("intent")}
    elif "question" in tile:
        question = tile["question"]
        question["chosen"] = chosen = chosen | question.get("chosen", {})
        question.setdefault("is_analysis", is_analysis)
    return LARGE_SCAN in chosen


def owners_parser(parser_for: ParserFor, owner: str) -> Parser | None:
    try:
        return parser_for(Question("", owner, surface="system"))
    except StewardError:  # they have left the policy
        return None


def _with_task(parser: Parser, tile: Tile, filters: tuple[Filter, ...]) -> Tile:
    if tile.task or tile.question is None:
        return tile
    task = task_of(parser, tile.question, filters)
    # A tile that was kept in words never took the dashboard's period.
    if isinstance(task, Query) and tile.question.messages and task.period is None:
        task = task.model_copy(update={"period": Period()})
    return tile.model_copy(update={"task": task})


def _with_choices(
    wording: Wording, analyses: Runner, task: Task, filters: tuple[Filter, ...]
) -> Task:
    """Runs the task as it would be used, with a period, and keeps the choices that this met."""
    trial = task
    if isinstance(task, Query) and task.period is None and is_dated(wording, task):
        trial = task.model_copy(update={"period": DEFAULT_PERIOD})
    analyses.run(trial)
    for condition in filters:
        with suppress(AskBack):  # the tile says that this filter does not apply to it
            analyses.run(narrowed(trial, None, (condition,)))
    return task.model_copy(update={"choices": wording.choices.lasting()})


def _read(parser: Parser, analyses: Runner, question: SavedQuestion) -> Task:
    task: Task | None = Query.of(question.intent) if question.intent else None
    for number, text in enumerate(question.messages, 1):
        parser.queries.wording.typed = text
        is_final = number == len(question.messages)
        is_analysis = question.is_analysis if is_final else None
        task = _read_message(analyses, Message(parser, text), Last(task, task), is_analysis)
    if task is None:
        raise NotUnderstood("")
    return task


def _read_message(analyses: Runner, whole: Message, last: Last, is_analysis: bool | None) -> Task:
    for message, ignored in _wordings(whole):
        with suppress(NotUnderstood):
            task = analyses.read(message, last)
            is_same_sort = is_analysis in (None, not isinstance(task, Query))
            if is_same_sort and ignored in (None, _IGNORED_BY.get(task.kind)):
                return task
    raise NotUnderstood("")


def _wordings(whole: Message) -> Iterator[tuple[Message, str | None]]:
    """Yields the message, and then with ever more of the words left out that once meant nothing.

    With each comes the list of an analysis that was used, which holds for that analysis alone.
    """
    whole = _as_then(whole)
    yield whole, None
    for only_unknown in (True, False):
        yield _without(whole, CUES["ignored"], only_unknown), None
        for name in dict.fromkeys(_IGNORED_BY.values()):
            yield _without(whole, CUES["ignored"] | CUES[name], only_unknown), name


def _as_then(whole: Message) -> Message:
    """Leaves out "placed" and "my", unless they were marked or chosen as a value."""
    message, tokens, wording = whole.copy(), whole.tokens(), whole.wording
    for token in tokens:
        word = fold(token.text)
        if (word,) not in CUES["ignored_first"]:
            continue
        before = tokens.before(token)
        is_marked = (
            before.has("prep", "is", "not", "only", "and", "or")
            or any(term.kind in ("column", "dimension") for term in before.terms)
            or whole.text[token.end :].startswith(tuple(QUOTES))
        )
        is_value = token.values and is_marked and tokens.after(token).kind != "name"
        if label := wording.choices.made.get(f"word:{word}"):
            is_value = label != wording.say("ordinary_word")
        if not is_value:
            message.remove(token.start, token.end)
    return message


def _without(whole: Message, phrases: Collection[Phrase], only_unknown: bool) -> Message:
    """Leaves out these phrases, but for one that is part of a date, a name or a longer phrase."""
    message, unsearched, tokens = whole.copy(), whole.copy(), whole.tokens()
    while cue := unsearched.take(phrases):
        touched = [token for token in tokens if token.start < cue.end and cue.start < token.end]
        is_apart = all(cue.start <= token.start and token.end <= cue.end for token in touched)
        kinds = {token.kind for token in touched}
        if is_apart and kinds <= {"word", "unknown"} and ("unknown" in kinds or not only_unknown):
            message.remove(cue.start, cue.end)
    return message
