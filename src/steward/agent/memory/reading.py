"""Reads a message, or a document's sentence, as a correction or a definition."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from steward.agent.analyses.registry import CATALOG_TASK_TYPES
from steward.agent.language import ATOM, function_words
from steward.agent.memory.difference import Swap, is_same, measures_of, plain, swapped
from steward.agent.memory.rows import as_typed, filters_for
from steward.agent.memory.tasks import Correction, CorrectionScope, Definition
from steward.agent.parse.cues import Cues
from steward.agent.parse.fields import Conditions, FieldPicker
from steward.agent.parse.message import Cue, Message
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.query import Query
from steward.agent.tasks.task import Last, Task
from steward.catalog.words import fold, value_key

Effect = Literal["exclude", "only", "include"]
Setting = Literal["message", "correction", "document"]

MAX_NAME_WORDS = 6
MAX_NAME_LENGTH = 80
CUES = Cues(__file__)
_FULL_VERBS = ("leave_out", "left_out", "count", "counted")
_VERBS = (*_FULL_VERBS, "without", "only", "be")
# Elsewhere a rule needs a word such as "should": an ordinary "exclude X" is only a follow-up.
_NEED_NO_MODAL = {
    "message": (),
    "document": _FULL_VERBS,
    "correction": (*_FULL_VERBS, "without", "only"),
}
_HELPERS = ("negative_modal", "modal", "negation", "auxiliary", "only")
_PAUSES = ",:;.!。、"


class _Rule(NamedTuple):
    """The parts of a sentence such as "takings should not include refunds"."""

    subject: Message  # it has no words if the rule is about the last answer
    rows: Message
    effect: Effect
    is_statement: bool  # it says what is so, not what should be


class _Naming(NamedTuple):
    """The parts of a sentence such as "by coast I mean the ports"."""

    name: str
    meaning: Message
    is_explicit: bool = True  # "X is Y" may be mere talk


def read_lesson(
    message: Message, last: Last, setting: Setting = "message"
) -> Correction | Definition | CorrectionScope | None:
    """Returns what the message teaches, or None if it is not phrased as a lesson."""
    if scope := _scope(message):
        return scope
    if _is_question(message):
        return None
    message = _without_opening(message)
    if definition := _first_definition(message, last, setting, explicit=True):
        return definition
    rest = message.copy()
    once = bool(rest.take(CUES["once"], "start") or rest.take(CUES["once"], "end"))
    rest = _trimmed(rest)
    if setting == "correction" and (task := _with_other_part(rest, last)):
        return Correction(task=task, once=once)
    is_about_answer = setting == "correction" and last.subject is not None
    for rule in _rules(rest, setting):
        if correction := _correction(rule, last):
            # "It leaves out web" may be the complaint, and so the opposite of a rule.
            if is_about_answer and rule.is_statement:
                raise NotUnderstood(message.wording.say("correction_or_complaint"))
            return correction.model_copy(update={"once": once})
    if is_about_answer and (_leading(rest, "lacks") or rest.find(CUES["is_lacking"], "end")):
        raise NotUnderstood(message.wording.say("correction_widens"))
    return _first_definition(message, last, setting, explicit=False)


def looks_like_lesson(message: Message, setting: Setting = "message") -> bool:
    """Whether it is phrased as one. This looks nothing up in the warehouse."""
    if _scope(message):
        return True
    message = _without_opening(message)
    is_phrased = any(_rules(message, setting)) or any(_namings(message, setting))
    return is_phrased and not _is_question(message)


def has_cue(text: str) -> bool:
    """Whether a document's sentence is worth looking up in the catalog, which costs far more."""
    said = f" {' '.join(ATOM.findall(fold(text)))} "
    lists = (*_VERBS, "means", "i_mean", "we_define")
    return any(f" {' '.join(phrase)} " in said for name in lists for phrase in CUES[name])


def is_fit_name(name: str) -> bool:
    words = value_key(name).split()
    is_plain = all(word in function_words() or word.isdecimal() for word in words)
    return not is_plain and len(words) <= MAX_NAME_WORDS and len(name) <= MAX_NAME_LENGTH


def _is_question(message: Message) -> bool:
    return message.text.endswith("?") or bool(message.find(CUES["question_word"], "end"))


def _scope(message: Message) -> CorrectionScope | None:
    if _is_all(message, "once"):
        return CorrectionScope(scope="once")
    return CorrectionScope(scope="everyone") if _is_all(message, "everyone") else None


def _is_all(message: Message, cues: str) -> bool:
    rest = message.copy()
    return bool(rest.take(CUES[cues])) and rest.is_spent


def _without_opening(message: Message) -> Message:
    while True:
        cue = _leading(message, "opening") or _leading(message, "denial")
        if cue is None:
            return message
        # "No, …" opens a lesson, but "no refunds should count" negates.
        is_denial = cue == _leading(message, "denial")
        if is_denial and not message.text[cue.end :].startswith(tuple(_PAUSES)):
            return message
        message = _trimmed(message.part(cue.end))


def _leading(message: Message, cues: str) -> Cue | None:
    return message.find(CUES[cues], "start")


def _trimmed(message: Message) -> Message:
    """Returns the words without a comma at either end."""
    message, tokens = message.copy(), message.tokens()
    for token in (*tokens[:1], *tokens[-1:]):
        if token.text in _PAUSES:
            message.remove(token.start, token.end)
    return message


def _each(message: Message, *lists: str) -> Iterator[tuple[str, Cue]]:
    """Yields each phrase of these lists in the message, from the left, with its list's name."""
    phrases = frozenset().union(*(CUES[name] for name in lists))
    while cue := message.find(phrases):
        within = message.part(cue.start, cue.end)
        yield next(name for name in lists if within.find(CUES[name]) == cue), cue
        message = message.part(cue.end)


def _verbs_in(message: Message) -> Iterator[tuple[str, Cue]]:
    """Yields the verbs. One that the data also has counts where it opens or follows "should"."""
    for token in message.tokens().of_kind("name", "value"):
        before, phrase = message.part(end=token.start), (fold(token.text),)
        is_placed = before.is_spent or before.find(CUES["modal"] | CUES["negative_modal"], "end")
        for verb in ("leave_out", "count"):
            if is_placed and phrase in CUES[verb]:
                yield verb, Cue(token.start, token.end, token.text)
    yield from _each(message, *_VERBS)


def _rules(message: Message, setting: Setting) -> Iterator[_Rule]:
    """Yields the ways to take the sentence apart, at each verb in it."""
    for verb, cue in _verbs_in(message):
        left, right = message.part(end=cue.start), message.part(cue.end)
        helpers = _take_helpers(left)
        is_modal = "modal" in helpers or "negative_modal" in helpers
        if not (is_modal or verb in _NEED_NO_MODAL[setting]):
            continue
        # "Only" and "be" stand for the verb where no other follows: "it should only be web".
        if verb in ("only", "be") and any(name != "only" for name, _ in _each(right, *_VERBS)):
            continue
        if verb == "only" and not (is_modal or left.is_spent):
            continue
        is_order = is_modal or left.is_spent or _is_all(left, "we")
        is_statement = verb in _FULL_VERBS and not is_order
        is_only = verb == "only" or "only" in helpers or bool(right.take(CUES["only"], "start"))
        if _names_rows_first(verb, right, is_only):
            is_only = bool(left.take(CUES["only"], "start")) or is_only
            right.take(CUES["within"], "start")
            splits = [(right, left)]
        else:
            splits = list(_subjects_and_rows(left, right))
        negations = helpers.count("negation") + helpers.count("negative_modal")
        negations += verb in ("leave_out", "left_out", "without")
        effect: Effect = "only" if is_only else "exclude" if negations == 1 else "include"
        if not (negations and is_only) and (verb, effect) != ("be", "include"):
            for subject, rows in splits:
                if not rows.is_spent:
                    yield _Rule(subject, rows, effect, is_statement)


def _names_rows_first(verb: str, right: Message, is_only: bool) -> bool:
    """Whether it is a passive, or reads as "refunds do not count towards takings" does."""
    if verb == "count":
        return right.is_spent or bool(_leading(right, "within"))
    return verb == "left_out" or (verb == "counted" and not is_only)  # 只计入 is active


def _subjects_and_rows(left: Message, right: Message) -> Iterator[tuple[Message, Message]]:
    """An order such as "exclude refunds from takings" may name its subject last, or not at all."""
    if not (left.is_spent or _is_all(left, "speaker")):
        yield left, right
        return
    for _, within in _each(right, "within"):
        yield right.part(within.end), right.part(end=within.start)
    yield left.part(end=0), right


def _take_helpers(left: Message) -> list[str]:
    """Takes out the words such as "should not be" that end it, and returns their lists' names."""
    helpers: list[str] = []
    while True:
        found = [(name, cue) for name in _HELPERS if (cue := left.find(CUES[name], "end"))]
        if not found:
            return helpers
        name, cue = max(found, key=lambda each: (each[1].end, len(each[1].text)))
        left.remove(cue.start, cue.end)
        helpers.append(name)


def _correction(rule: _Rule, last: Last) -> Correction | None:
    """Returns None if the subject is neither a measure nor the last answer."""
    wording = rule.rows.wording
    if rule.subject.is_spent or _is_all(rule.subject, "last_answer"):
        if last.query is None:
            raise NotUnderstood(wording.say("correction_of_what"))
        measures = measures_of(last.subject)
        named, about = Query(), Query(measures=measures) if measures else last.query
    else:
        try:
            named = about = rule.subject.query(as_figure=True).query
        except NotUnderstood:
            return None
        if not named.measures or named != Query(measures=tuple(map(plain, named.measures))):
            return None
    filters = filters_for(rule.rows, about, is_left_out=rule.effect == "exclude")
    if not filters:
        return None
    if rule.effect == "include":
        raise NotUnderstood(wording.say("correction_widens"))
    return Correction(filters=filters, measures=named.measures)


def _with_other_part(message: Message, last: Last) -> Task | None:
    """Reads "I meant X" as the last task with X in the place of its one measure or group."""
    task, query, rest = last.subject, last.query, message.copy()
    if not (query and isinstance(task, CATALOG_TASK_TYPES) and rest.take(CUES["instead"], "start")):
        return None
    try:
        if cue := rest.find(CUES["in_place_of"]):
            rest, wrong = _trimmed(rest.part(end=cue.start)), rest.part(cue.end)
            if not (wrong.is_spent or wrong.query().query == Query(measures=query.measures)):
                return None
        meant = rest.query(as_figure=True).query
    except NotUnderstood:
        return None
    if len(meant.measures) == len(query.measures) == 1:
        swap, alone = Swap(query.measures[0], meant.measures[0]), Query(measures=meant.measures)
    elif len(meant.groups) == len(query.groups) == 1 and not meant.measures:
        split = Message(message.parser, f"by {as_typed(rest)}").query(query).query
        swap, alone = Swap(query.groups[0], split.groups[-1]), Query(groups=meant.groups)
    else:
        return None
    return swapped(task, swap) if meant == alone or is_same(meant, swapped(query, swap)) else None


def _namings(message: Message, setting: Setting) -> Iterator[_Naming]:
    for opening, middle in (("naming", "means"), ("naming", "i_mean"), ("we_define", "as")):
        first = _leading(message, opening)
        if first and (cue := message.part(first.end).find(CUES[middle])):
            yield from _split_at(message.part(first.end), cue)
            return
    if cue := message.find(CUES["means"]):
        yield from _split_at(message, cue)
        return
    cue = message.find(CUES["is"]) if setting != "message" else None
    # Of a document's many sentences with "is", only one such as "X is Y excluding Z" defines.
    if cue and (setting == "correction" or message.part(cue.end).find(CUES["without"])):
        yield from (each._replace(is_explicit=False) for each in _split_at(message, cue))


def _split_at(message: Message, cue: Cue) -> Iterator[_Naming]:
    left, meaning = _trimmed(message.part(end=cue.start)), message.part(cue.end)
    left.take(CUES["article"], "start")
    if is_fit_name(left.written()) and not meaning.is_spent:
        yield _Naming(left.written(), meaning)


def _first_definition(
    message: Message, last: Last, setting: Setting, *, explicit: bool
) -> Definition | None:
    naming = next((n for n in _namings(message, setting) if n.is_explicit == explicit), None)
    # "Refunded jobs are cancelled" speaks of those rows, and gives no new name.
    if naming is None or not (explicit or _is_free(message, naming.name)):
        return None
    try:
        return _definition(naming, last)
    except NotUnderstood:
        if explicit:
            raise
        return None


def _is_free(message: Message, name: str) -> bool:
    values = Message(message.parser, name).tokens().of_kind("value", "unknown")
    return not values or any(token.kind == "unknown" or token.lesson for token in values)


def _definition(naming: _Naming, last: Last) -> Definition:
    name, meaning = naming.name, naming.meaning
    parser, wording = meaning.parser, meaning.wording
    draft = parser.draft_of(meaning.tokens(search=True), meaning.text, None)
    if draft.names("measure"):
        query = meaning.query().query
        if query.measures and query == Query(measures=query.measures[:1], filters=query.filters):
            [measure] = query.measures
            filters = (*measure.filters, *query.filters)
            if len(filters) > 1 and (cue := meaning.find(CUES["without"])):
                # This raises unless each condition after the word names rows of its own.
                filters_for(meaning.part(cue.end), Query(measures=(measure,)), is_left_out=True)
            return Definition(name=name, measure=measure.model_copy(update={"filters": filters}))
    elif not (draft.windows or draft.grain or draft.rank):
        meanings, definitions = parser.meanings, wording.definitions
        tables = [table for each in measures_of(last.subject) for table in definitions.tables(each)]
        picker = FieldPicker(wording, meanings, tables)
        fields = [picker.named(token, meanings.groups(token)) for token in draft.names("group")]
        filters = Conditions(parser.queries, meanings, picker, draft).filters(fields)
        if len(filters) == 1 and filters[0].test == "in" and not filters[0].negated:
            return Definition(name=name, values=filters[0])
        if len(fields) == 1 and not filters:
            return Definition(name=name, field=fields[0])
    raise NotUnderstood(wording.say("name_one_thing"))
