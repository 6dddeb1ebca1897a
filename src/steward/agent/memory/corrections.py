"""Reads a correction as a name or a rule, by vocabulary alone."""

import re
from collections.abc import Iterator
from functools import cache

from steward.agent.language import function_words, grammar
from steward.agent.memory.lessons import Lesson
from steward.agent.parse.conditions import Conditions
from steward.agent.parse.fields import FieldPicker
from steward.agent.parse.parser import Parser
from steward.agent.parse.segments import QUOTES
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent
from steward.catalog.words import value_key

MAX_NAME_WORDS = 6


@cache
def _patterns(kind: str) -> list[re.Pattern[str]]:
    return [re.compile(p, re.IGNORECASE) for section in grammar("lessons") for p in section[kind]]


def _matches(kind: str, text: str, is_correction: bool) -> Iterator[re.Match[str]]:
    for opening in _patterns("opening"):
        text = text[found.end() :] if (found := opening.match(text)) else text
    patterns = _patterns(kind) + (_patterns(f"{kind}_in_correction") if is_correction else [])
    if not text.endswith("?"):
        yield from filter(None, (pattern.fullmatch(text.rstrip(".。! ")) for pattern in patterns))


def looks_like_lesson(text: str) -> bool:
    return any(match for kind in ("name", "rule") for match in _matches(kind, text, False))


def read_lessons(
    parser: Parser, text: str, last: Intent | None, is_correction: bool
) -> list[Lesson]:
    """Empty if the text teaches nothing. Asks back if it teaches something unclear."""
    about = Intent(measures=last.measures) if last and last.measures else None
    problem = None
    for kind, read in (("rule", _rules), ("name", _name)):
        for match in _matches(kind, text, is_correction):
            try:
                if lessons := read(parser, match, about):
                    return lessons
            except NotUnderstood as error:
                is_explicit = match.re in _patterns("name")
                problem = problem or (error if is_explicit else None)
    if problem:
        raise AskBack(parser.queries.wording.say("lesson_unclear", problem=problem.text))
    return []


def _rules(parser: Parser, match: re.Match[str], about: Intent | None) -> list[Lesson]:
    parts = match.groupdict()
    rule, verbs = parts["rule"], 0
    for verb in _patterns("verb"):
        rule, found = verb.subn(" ", rule)
        verbs += found
    text = f"{parts.get('subject') or ''} {'not' if parts.get('no') else ''} {rule}"
    intent = parser.intent(text, about)
    if not intent.filters or intent != Intent(measures=intent.measures, filters=intent.filters):
        return []
    narrows = all(condition.negated for condition in intent.filters)
    if not (narrows or parser.tokens(rule, search=False).words("only")):
        if verbs:  # "should include X" widens, and must not be read as "only X"
            raise AskBack(parser.queries.wording.say("cannot_widen"))
        return []
    definitions = parser.queries.definitions
    for measure in intent.measures:
        for condition in intent.filters:
            if not all(
                definitions.reaches(t, condition.field) for t in definitions.tables(measure)
            ):
                wording = parser.queries.wording
                names = {"name": wording.measure(measure), "field": wording.field(condition.field)}
                raise AskBack(parser.queries.wording.say("cannot_split", **names))
    return [
        Lesson(
            kind="rule", measure=m.model_copy(update={"filters": (), "waived": ()}), filters=(f,)
        )
        for m in intent.measures
        for f in intent.filters
    ]


def _name(parser: Parser, match: re.Match[str], about: Intent | None) -> list[Lesson]:
    phrase = re.sub(r"^(?:the|a|an) ", "", match["name"].strip(QUOTES + " "), flags=re.I).strip(
        QUOTES + " "
    )
    words = value_key(phrase).split()
    is_plain = all(word in function_words() or word.isdecimal() for word in words)
    if is_plain or len(words) > MAX_NAME_WORDS:
        return []
    queries, meanings = parser.queries, parser.meanings
    wording = queries.wording
    draft = parser.draft(match["meaning"])
    if draft.names("measure"):
        intent = parser.intent(match["meaning"])
        if intent != Intent(measures=intent.measures[:1], filters=intent.filters):
            raise NotUnderstood(wording.say("name_one_thing"))
        measure = intent.measures[0]
        measure = measure.model_copy(update={"filters": (*measure.filters, *intent.filters)})
        return [Lesson(kind="name", phrase=phrase, measure=measure)]
    if draft.windows or draft.grain or draft.rank:
        raise NotUnderstood(wording.say("name_one_thing"))
    tables = [t for m in (about.measures if about else ()) for t in queries.definitions.tables(m)]
    picker, groups = FieldPicker(wording, meanings, tables), draft.names("group")
    fields = [picker.named(token, meanings.groups(token)) for token in groups]
    filters = Conditions(queries, meanings, picker, draft).filters(fields)
    if len(filters) == 1 and filters[0].test == "in" and not filters[0].negated:
        return [Lesson(kind="name", phrase=phrase, filters=filters)]
    if len(fields) == 1 and not filters:
        return [Lesson(kind="name", phrase=phrase, field=fields[0])]
    raise NotUnderstood(wording.say("name_one_thing"))
