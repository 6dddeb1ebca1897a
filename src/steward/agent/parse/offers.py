"""What the parser says and offers when it stops."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Literal

from steward.agent.language import function_words
from steward.agent.parse.meanings import Meanings
from steward.agent.parse.settle import dates_named
from steward.agent.parse.tokens import Token, Tokens
from steward.agent.present.overview import known_names
from steward.agent.scope.known import known_measures
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Filter
from steward.agent.wording.wording import Wording
from steward.catalog.words import fold, spoken

MAX_MEASURES_OFFERED = 5


class Unplaced(NotUnderstood):
    """The parser knows these words, but they set nothing where they stand."""

    def __init__(self, wording: Wording, tokens: Sequence[Token]) -> None:
        words = wording.listed(wording.say("quoted", text=token.text) for token in tokens)
        super().__init__(wording.say("not_placed", words=words))
        self.tokens = tokens


class UnknownWords(NotUnderstood):
    """Nothing that the asker sees has these names."""

    words: tuple[str, ...] = ()
    stands_for: Literal["measure", "field", "value"] = "measure"  # by the first one's place


@contextmanager
def doubt() -> Iterator[None]:
    """Makes a question back go to the model first, since it is the parser that is unsure."""
    try:
        yield
    except NotUnderstood:
        raise
    except AskBack as back:
        raise NotUnderstood(
            back.text, key=back.key, choices=back.choices, questions=back.questions
        ) from None


def unknown_phrases(text: str, tokens: Tokens) -> list[Token]:
    """Unknown words that stand together are one phrase."""
    phrases: list[Token] = []
    for token in tokens.of_kind("unknown"):
        start = phrases.pop().start if tokens.before(token).kind == "unknown" else token.start
        phrases.append(Token(start, token.end, text[start : token.end]))
    return phrases


def ask_about_unknown(wording: Wording, text: str, tokens: Tokens) -> NotUnderstood:
    phrases = unknown_phrases(text, tokens)
    words = wording.listed(wording.say("quoted", text=phrase.text) for phrase in phrases)
    first = phrases[0]

    def with_instead(name: str) -> str:
        return text[: first.start] + name + text[first.end :]

    names = known_names(wording, first.text)
    if is_value := _stands_for_a_value(tokens):
        for metric in wording.view.metrics():
            for spelling in (metric.name, *metric.synonyms):
                names.pop(fold(spoken(spelling)), None)
    near = get_close_matches(fold(first.text), names, n=3, cutoff=0.72)
    questions = {(name := names[match]()): with_instead(name) for match in near}
    if len(phrases) == 1:
        questions = _as_event(wording, text, tokens) or questions
    has_subject = bool(tokens.of_kind("name"))
    has_metric = any(term.kind == "metric" for token in tokens for term in token.terms)
    if not (questions or has_metric or is_value):
        lead = tokens.before(tokens.of_kind("unknown")[0])
        is_slot = len(phrases) == 1 and not lead.has("by", "each", "not", "prep")
        for name in _measure_names(wording):
            questions[name] = with_instead(name) if is_slot else name
    if has_subject and tokens.of_kind("name")[0].terms and len(phrases) <= 2:
        questions[wording.say("leave_out", words=words)] = without_unknown(text, tokens)
    unknown = UnknownWords(
        wording.say("unknown_words", words=words),
        questions=dict(list(questions.items())[:MAX_OPTIONS]),
        blank=(first.start, first.end) if len(phrases) == 1 else None,
    )
    unknown.words = tuple(phrase.text for phrase in phrases)
    if tokens.before(tokens.of_kind("unknown")[0]).has("by", "each"):
        unknown.stands_for = "field"
    elif is_value or has_metric:
        unknown.stands_for = "value"
    return unknown


def _as_event(wording: Wording, text: str, tokens: Tokens) -> dict[str, str]:
    """ "Not shipped" may mean no ship date. It is only offered, as a date can be a plan."""
    verb, *others = tokens.of_kind("unknown")
    if others or not verb.text.lower().endswith("ed"):
        return {}
    lead = tokens.before(verb, "is")
    start = lead.start if lead.has("not") else verb.start
    link = "of" if lead.has("not") and tokens.after(verb).kind == "name" else ""
    rest = " ".join(f"{text[:start]} {link} {text[verb.end :]}".split()).rstrip(" ?.")
    conditions = (
        wording.filter(
            Filter(
                field=Field(table=term.owner, name=term.name),
                test="missing",
                negated=not lead.has("not"),
            )
        )
        for term in dates_named(fold(verb.text), Meanings(wording.scope))[:MAX_MEASURES_OFFERED]
    )
    return {condition: f"{rest} where {condition}" for condition in conditions}


def _stands_for_a_value(tokens: Tokens) -> bool:
    """The first unknown word follows what is measured and "for", or a field's name."""
    word = tokens.of_kind("unknown")[0]
    lead = tokens.before(word, "article")
    if lead.has("of"):
        return False
    is_field = any(term.kind in ("column", "dimension") for term in lead.terms)
    subjects = [t for t in tokens[: tokens.index(word)] if t.kind == "name" and t is not lead]
    is_measured = any(
        any(term.kind in ("metric", "table") for term in subject.terms)
        or tokens.before(subject).has("sum", "avg", "median", "max", "min")
        for subject in subjects
    )
    return is_measured and (is_field or lead.has("prep", "not", "only", "is"))


def ask_for_measure(wording: Wording, text: str) -> NotUnderstood:
    questions = {name: f"{name}, {text}" if text else name for name in _measure_names(wording)}
    key = "which_measure" if questions else "nothing_to_ask"
    return NotUnderstood(wording.say(key), questions=questions, blank=(0, 0) if text else None)


def _measure_names(wording: Wording) -> list[str]:
    return [wording.measure(m) for m in known_measures(wording.view)[:MAX_MEASURES_OFFERED]]


def without_unknown(text: str, tokens: Tokens) -> str:
    dropped = tokens.of_kind("unknown")
    for token in tokens.of_kind("unknown"):
        lead = tokens.before(token)
        if lead.has("by", "each", "not", "and", "or") and tokens.after(token).kind != "name":
            dropped.append(lead)
        if fold(lead.text) == "we":  # "did we sell" needs its verb
            helper = tokens.before(lead)
            is_helper = {"auxiliary", "perfect"} & function_words().get(fold(helper.text), set())
            dropped += [lead, helper] if is_helper else [lead]
    for token in sorted(dropped, key=lambda token: -token.start):
        text = text[: token.start] + text[token.end :]
    return " ".join(text.split())
