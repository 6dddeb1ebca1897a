"""Finds entities, events, dates and lengths of time in a message. The parser knows none of them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from steward.agent.analyses.entity_events.entities import all_entities, is_word_for_people
from steward.agent.analyses.words import unplaced
from steward.agent.language import ATOM
from steward.agent.parse.cues import Cues, Phrase
from steward.agent.parse.meanings import best
from steward.agent.parse.message import Cue, Message
from steward.agent.parse.tokens import Token
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Task
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold, identifier_key, name_key, value_key

T = TypeVar("T")
Followed = TypeVar("Followed", bound=Task)
CUES = Cues(__file__)
LONGEST_NAME = 8  # words, or Chinese characters


class Mention(NamedTuple, Generic[T]):
    start: int
    end: int
    meanings: list[T]


class Length(NamedTuple):
    """As in "7 days"."""

    start: int
    end: int
    size: int
    unit: str


def mentions(message: Message, meanings_of: Callable[[Phrase], list[T]]) -> list[Mention[T]]:
    """Returns the longest runs of words that mean something, unless part of a longer name."""
    names = message.tokens().of_kind("name", "value", "date")
    found: list[Mention[T]] = []
    for start, end, words in _phrases(message):
        if found and start < found[-1].end:
            continue
        is_part = any(
            t.start <= start and end <= t.end and len(t.text) > end - start for t in names
        )
        if not is_part and (meanings := meanings_of(words)):
            found.append(Mention(start, end, meanings))
    return found


def search_by_name(named: Iterable[tuple[Iterable[str], T]]) -> Callable[[Phrase], list[T]]:
    """Returns a search for things by any of their names, singular or plural."""
    index: dict[str, list[T]] = {}
    for names, thing in named:
        for key in {identifier_key(name) for name in names}:
            index.setdefault(key, []).append(thing)
    return lambda said: index.get(name_key(said), [])


def events_in(message: Message) -> list[Mention[str]]:
    events = message.wording.view.events()
    return mentions(message, search_by_name(((e.name, *e.synonyms), e.name) for e in events))


def lengths_in(message: Message, units: Sequence[str]) -> Iterator[Length]:
    for token in message.tokens():
        is_one = (fold(token.text),) in CUES["one"]
        size = 1 if is_one else whole_number(token)
        for unit in units if size is not None else ():
            if size is not None and (cue := just_after(message, token.end, CUES[unit])):
                yield Length(token.start, cue.end, size, unit)


def whole_number(token: Token) -> int | None:
    if token.kind != "number" or token.number is None or token.number.percent:
        return None
    return int(token.number.value) if token.number.value % 1 == 0 else None


def just_before(message: Message, position: int, phrases: Collection[Phrase]) -> Cue | None:
    """Returns the longest of these phrases that ends right before that character."""
    for start, end, words in _phrases(message):
        if end <= position and words in phrases and not ATOM.search(message.text[end:position]):
            return Cue(start, end, message.text[start:end])
    return None


def just_after(message: Message, position: int, phrases: Collection[Phrase]) -> Cue | None:
    """Returns the longest of these phrases that starts right after that character."""
    for start, end, words in _phrases(message):
        is_next = start >= position and message.text[position:start].strip(" -':") == ""
        if is_next and words in phrases:
            return Cue(start, end, message.text[start:end])
    return None


def take_span(message: Message, start: int, end: int, *leads: Collection[Phrase]) -> None:
    """Takes out these characters, and a phrase that leads them."""
    lead = just_before(message, start, {phrase for each in leads for phrase in each})
    message.remove(lead.start if lead else start, end)


def take_all(message: Message, phrases: Collection[Phrase]) -> list[Cue]:
    """Takes out each phrase that names the analysis, with a word such as "chart" after it."""
    found = []
    while cue := message.take(phrases):
        found.append(cue)
        if word := just_after(message, cue.end, CUES["analysis"]):
            message.remove(word.start, word.end)
    return found


def take_opening_and_closing(message: Message) -> None:
    """Takes out the words that open and close a request, as in "what does … look like"."""
    whole = Message(message.parser, message.text)
    opening, closing = whole.find(CUES["opening"], "start"), whole.find(CUES["closing"], "end")
    if opening and not closing:  # "how is … doing this month"
        closing = message.find(CUES["closing"])
    for cue in (opening, closing):
        if cue:
            message.remove(cue.start, cue.end)


def take_entity(message: Message, cues: Sequence[Cue]) -> Mention[str] | None:
    """Takes out the name of who is followed. `cues` are the phrases that name the analysis."""
    names = {identifier_key(n): n for each in all_entities(message.wording) for n in each.names}

    def name_of(words: Phrase) -> list[str]:
        key = name_key(words)
        return [names.get(key, key)] if key in names or is_word_for_people(key) else []

    found = mentions(message, name_of)
    # In "by customer tier" they are followed, but in "retention by customer" they are the split.
    beside = [each for each in found if any(is_beside(message, each.end, cue) for cue in cues)]
    others = [each for each in found if not just_before(message, each.start, CUES["split"])]
    for mention in beside or others:
        take_span(message, mention.start, mention.end, CUES["split"], CUES["before_entity"])
        return mention
    return None


def is_beside(message: Message, end: int, cue: Cue) -> bool:
    return end <= cue.start and not message.text[end : cue.start].strip(" 的'")


def measure_tokens(message: Message) -> list[Token]:
    return [token for token in message.tokens() if message.parser.meanings.can_measure(token)]


def take_measure(message: Message, token: Token) -> Measure:
    """Takes out a measure to go by, as in "based on profit"."""
    wording, meanings = message.wording, message.parser.meanings
    measures = [token.taught] if token.taught else meanings.metrics(token)
    measures = measures or [Measure(function="sum", of=f) for f in best(meanings.quantities(token))]
    options = {wording.measure(measure, in_full=True): measure for measure in measures}
    take_span(message, token.start, token.end, CUES["based_on"])
    question = wording.say("which", text=token.text)
    return wording.choices.pick(f"journey:{value_key(token.text)}", question, options)


def pick_date(message: Message, mention: Mention[Field]) -> Field:
    wording, text = message.wording, message.text[mention.start : mention.end]
    in_full = len({field.table for field in mention.meanings}) > 1
    options = {wording.field(field, in_full=in_full): field for field in mention.meanings}
    return wording.choices.pick(f"step:{value_key(text)}", wording.say("which", text=text), options)


def has_unknown(message: Message, *, search: bool = False) -> bool:
    return bool(message.tokens(search=search).of_kind("unknown"))


def read_rest(message: Message, measure: Callable[[], Measure]) -> Query:
    """Reads the words that are left as the period, filters and split of that measure's rows.

    The measure is only worked out if it is needed, since that may mean asking back.
    """
    if has_unknown(message, search=True):
        message.finish()
    query = Query() if _has_only_commas(message) else _edited(message, Query(), measure())
    if query is None:
        raise unplaced(message, message.written())
    return query


def read_follow_up(
    message: Message,
    task: Followed,
    changes: Mapping[str, Any],
    measure_of: Callable[[Followed, Wording], Measure],
) -> Followed | None:
    """Returns the task with these changes, and with its query as the rest of the message edits it.

    It returns None if the message changes nothing, or asks for other figures.
    """
    task = task.model_copy(update=changes)
    if _has_only_commas(message):
        return task if changes else None
    query = _edited(message, task.main_query() or Query(), measure_of(task, message.wording))
    return task.model_copy(update={"query": query}) if query else None


def _edited(message: Message, query: Query, measure: Measure) -> Query | None:
    """Where the query has no measures, fields are looked for on this measure's rows."""
    if has_unknown(message, search=True):
        return None
    base = query.model_copy(update={"measures": query.measures or (measure,)})
    found, is_edit = message.query(base)
    if not is_edit or (found.measures != base.measures and not query.measures):
        return None
    return found if query.measures else found.model_copy(update={"measures": ()})


def _has_only_commas(message: Message) -> bool:
    """Unlike the commas between phrases that were taken, an "and" may ask for a second figure."""
    rest = message.copy()
    for token in message.tokens():
        if token.text in (",", "、"):
            rest.remove(token.start, token.end)
    return rest.is_spent


def _phrases(message: Message) -> Iterator[tuple[int, int, Phrase]]:
    """Yields each run of untaken words with where it starts and ends, the longest first."""
    atoms = [
        atom
        for token in message.tokens()
        for atom in ATOM.finditer(message.text, token.start, token.end)
    ]
    for first, atom in enumerate(atoms):
        run = [atom]
        for following in atoms[first + 1 : first + LONGEST_NAME]:
            if message.text[run[-1].end() : following.start()].strip(" -_"):
                break
            run.append(following)
        words = tuple(fold(each[0]) for each in run)
        for size in range(len(run), 0, -1):
            yield atom.start(), run[size - 1].end(), words[:size]
