"""Reads "funnel by platform" and "conversion from one step to another" into a funnel task."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from steward.agent.analyses.entity_events.dates import dates_called
from steward.agent.analyses.entity_events.entities import entity_name, time_table
from steward.agent.analyses.entity_events.mentions import CUES as SHARED
from steward.agent.analyses.entity_events.mentions import (
    Mention,
    events_in,
    is_beside,
    just_after,
    just_before,
    lengths_in,
    mentions,
    pick_date,
    read_follow_up,
    read_rest,
    search_by_name,
    take_all,
    take_entity,
    take_opening_and_closing,
    take_span,
)
from steward.agent.analyses.entity_events.steps import Step
from steward.agent.analyses.entity_events.wording import describe_with
from steward.agent.analyses.funnel.defaults import (
    Defaults,
    arrows,
    guesses_of,
    holds_steps,
    table_called,
    value_step,
)
from steward.agent.analyses.funnel.present import present, window_length
from steward.agent.analyses.funnel.run import run
from steward.agent.analyses.funnel.task import MAX_STEPS, MAX_WINDOW, Funnel, Window
from steward.agent.analyses.handler import Analysis
from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.fields import narrowed
from steward.agent.parse.message import Cue, Message
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Measure, Scalar
from steward.agent.tasks.task import Last
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold

T = TypeVar("T")
CUES = Cues(__file__)
_ARROWS = ("→", "->")


class Chain(NamedTuple):
    """Steps that a message names one after another."""

    steps: tuple[Step, ...]
    is_span: bool = False  # "from a to b", which may have steps in between


def read(message: Message, last: Last) -> Funnel | None:
    task = _read_request(message.copy())
    if task is None and isinstance(last.subject, Funnel):
        return read_follow_up(message, last.subject, _take_options(message), _first_rows)
    return task


def describe(task: Funnel, wording: Wording) -> str:
    who = entity_name(wording, task.entity)
    if not who and task.table:
        who = wording.singular(wording.table(table_called(wording, task.table)))
    name = wording.say("funnel_reading", who=who).strip()
    parts = [arrows(wording, task.steps)] if task.steps else []
    if task.fill:
        parts.append(wording.say("funnel_reading_filled"))
    if isinstance(task.window, Window):
        length = window_length(wording, task.window)
        parts.append(wording.say("funnel_within", length=length).strip())
    elif task.window:
        parts.append(wording.say("funnel_reading_no_window"))
    if task.any_order:
        parts.append(wording.say("funnel_reading_any_order"))
    return describe_with(wording, name, parts, task.query)


def _read_request(message: Message) -> Funnel | None:
    named = take_all(message, CUES["funnel"] | CUES["drop_off"])
    # With two steps these ask for a funnel, even where a metric has the same name.
    conversions = mentions(message, lambda words: [words] if words in CUES["conversion"] else [])
    if not (named or conversions or any(arrow in message.text for arrow in _ARROWS)):
        return None
    for mention in conversions:
        message.remove(mention.start, mention.end)
    options = _take_options(message)
    chain = _take_chain(message, is_bare=not (named or conversions))
    if not (named or chain):
        return None
    steps = chain.steps if chain else _take_one_event(message)
    if len(steps) > MAX_STEPS:
        raise AskBack(message.wording.say("funnel_too_long", limit=MAX_STEPS))
    take_opening_and_closing(message)
    entity = take_entity(message, named)
    task = Funnel(
        steps=steps,
        fill=bool(named and chain and chain.is_span),
        entity=entity.meanings[0] if entity else "",
        table=_take_table(message, named),
        **options,
    )
    query = read_rest(message, lambda: _first_rows(task, message.wording))
    return task.model_copy(update={"query": query})


def _first_rows(task: Funnel, wording: Wording) -> Measure:
    return Measure(rows_of=Defaults(task, wording).first_table())


def _take_options(message: Message) -> dict[str, Any]:
    """Returns the task's `window` and `any_order`, as far as the message gives them."""
    options: dict[str, Any] = {}
    if message.take(CUES["any_order"]):
        options["any_order"] = True
    if message.take(CUES["no_window"]):
        return {**options, "window": "none"}
    for length in lengths_in(message, ("minute", "hour", "day", "week")):
        word = just_after(message, length.end, CUES["window"])
        if not (word or just_before(message, length.start, CUES["before_window"])):
            continue
        if not 0 < length.size <= MAX_WINDOW:
            raise AskBack(message.wording.say("funnel_bad_window"))
        end = word.end if word else length.end
        take_span(message, length.start, end, CUES["before_window"], CUES["before_window_word"])
        window = Window.model_validate({"size": length.size, "unit": length.unit})
        return {**options, "window": window}
    return options


def _take_chain(message: Message, is_bare: bool) -> Chain | None:
    """Takes out the longest list of events, of dates, or of one column's values.

    With no word that asks for a funnel, only arrows link the steps, and values must be a log's.
    """
    scope = message.wording.scope
    links = CUES["onward"] | CUES["span"]
    in_lists = links | CUES["joining"]
    if is_bare:
        links = in_lists = frozenset({("-", ">")})
    events = _longest_run(message, events_in(message), in_lists)
    dates = _longest_run(message, mentions(message, dates_called(scope)), in_lists)
    # "For web and app" is a condition, unless the column is one of steps.
    logged = {
        field: _longest_run(message, found, in_lists if holds_steps(scope, field) else links)
        for field, found in _values_in(message).items()
        if holds_steps(scope, field) or not is_bare
    }
    field = max(logged, key=lambda f: (len(logged[f]), holds_steps(scope, f)), default=None)
    values = logged[field] if field else []
    longest = max(len(events), len(dates), len(values))
    if longest < 2:
        return None
    if len(events) == longest:
        return Chain(tuple(Step(event=m.meanings[0]) for m in events), _take_run(message, events))
    if field and len(values) == longest and (len(dates) < longest or holds_steps(scope, field)):
        _take_run(message, values)
        return Chain(tuple(value_step(scope, field, mention.meanings) for mention in values))
    shared = set.intersection(*({each.table for each in mention.meanings} for mention in dates))
    nearest = (
        m._replace(meanings=narrowed(m.meanings, lambda f: f.table in shared)) for m in dates
    )
    steps = tuple(Step(date=pick_date(message, mention)) for mention in nearest)
    return Chain(steps, _take_run(message, dates))


def _values_in(message: Message) -> dict[Field, list[Mention[Scalar]]]:
    """Returns the values that the message names, by their field, if its table is dated."""
    wording, definitions = message.wording, message.wording.definitions
    found: dict[Field, list[Mention[Scalar]]] = {}
    for token in message.tokens(search=True):
        for value in token.values:
            rows = Measure(rows_of=definitions.home(value.field))
            if time_table(wording, definitions.metric(rows)):
                mention = Mention(token.start, token.end, list(value.values))
                found.setdefault(value.field, []).append(mention)
    return found


def _longest_run(
    message: Message, found: Sequence[Mention[T]], links: frozenset[Phrase]
) -> list[Mention[T]]:
    """Returns the most mentions in a row that have only a link or an arrow between them."""
    runs: list[list[Mention[T]]] = []
    for mention in found:
        between = message.text[runs[-1][-1].end : mention.start] if runs else ""
        words = tuple(ATOM.findall(fold(between)))
        words = words[1:] if words[1:] and words[0] == "," else words
        if words in links or between.strip() == "→":
            runs[-1].append(mention)
        else:
            runs.append([mention])
    return max(runs, key=len, default=[])


def _take_run(message: Message, run: Sequence[Mention[T]]) -> bool:
    """Takes out the steps, and returns whether they read "from a to b"."""
    first, last = run[0], run[-1]
    is_span = len(run) == 2 and just_after(message, first.end, CUES["span"]) is not None
    take_span(message, first.start, last.end, CUES["first_step"])
    return is_span


def _take_one_event(message: Message) -> tuple[Step, ...]:
    """Takes out the event that names one of the catalog's funnels, as in "the signup funnel"."""
    in_funnels = {name for entity in message.wording.view.entities() for name in entity.funnel}
    for start, end, [name, *_] in events_in(message):
        if name in in_funnels and not just_before(message, start, CUES["first_step"]):
            message.remove(start, end)
            return (Step(event=name),)
    return ()


def _take_table(message: Message, cues: Sequence[Cue]) -> str:
    """Takes out the name of a table with steps, or of a metric that counts its rows."""
    wording, definitions = message.wording, message.wording.definitions
    names: dict[str, list[str]] = {}
    for table in (definitions.table(guess.table) for guess in guesses_of(wording.scope)):
        names[table.name] = [table.path[-1], *table.synonyms]
    for metric in (metric for metric in wording.view.metrics() if metric.table):
        counted = definitions.counted(metric)
        root = message.parser.meanings.root(counted) if counted else None
        if (
            root
            and root.table in names
            and root == (root.table, *definitions.table(root.table).key)
        ):
            names[root.table] += [name.rstrip("数量") for name in metric.synonyms]
    found = mentions(message, search_by_name((each, table) for table, each in names.items()))
    # "The delivery funnel" names a table by one of its dates.
    found = found or [
        Mention(start, end, [field.table for field in fields if field.table in names])
        for start, end, fields in mentions(message, dates_called(wording.scope))
        if any(is_beside(message, end, cue) for cue in cues)
    ]
    for start, end, tables in found:
        if tables and not just_before(message, start, SHARED["split"]):
            take_span(message, start, end, SHARED["before_entity"])
            options = {wording.table(table): table for table in tables}
            return wording.choices.pick("funnel:table", wording.say("funnel_which"), options)
    return ""


FUNNEL = Analysis(Funnel, read, describe, run, present)
