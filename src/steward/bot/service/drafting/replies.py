"""Reads a steward's reply to a numbered list. What it does not understand changes nothing."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from steward.agent.language import meanings
from steward.bot.service.drafting.steps import Step
from steward.catalog.words import name_words
from steward.core.errors import ConfigError

MAX_REPLY_LENGTH = 10_000

_NUMBERS = r"(?P<numbers>\d(?:[\d\s,&–-]|and|to)*)"
_CLAUSE = re.compile(r"""(?:[^;'"]|(?<=\w)'(?=\w)|'[^']*'|"[^"]*"|['"])+""")
_CHOICES = {
    "all": r"(?:accept |keep |yes to )?all|yes|y|ok|okay",
    "none": r"(?:drop |no to )all|none|no|n",
    "dropped": rf"(?:(?:all|yes),? (?:but|except)(?: for)?|drop|remove|not|no to) {_NUMBERS}",
    "only": rf"(?:(?:only|just|keep|accept|yes to) )?{_NUMBERS}",
    "unsure": rf"(?:unsure|not sure)(?: of| about)? {_NUMBERS}",
}
_IS, _CALLED = "(?:(?:is|are) )?", "(?:called|named|known as)"
_CHANGES = {
    "also_called": f"{_IS}also {_CALLED}",
    "not_called": f"{_IS}(?:not|no longer) {_CALLED}",
    "called": f"{_IS}{_CALLED}",
    "joins": "joins(?: to)?",
    "also_where": "(?:also|and) where",
    "where": "where",
    "time": f"{_IS}dated by",
    "rate_date": f"{_IS}at the rate of",
    "sql": "sql:?",
    "means": "means",
    "last_day": r"includes?(?= (?:its|their|the) (?:end|last) (?:date|day)$)",
    "currency": f"{_IS}in the currency (?:of|in)",
    "stored_as": f"{_IS}stored as",
    "version": r"takes?(?= the (?:current version|version of (?:its|their)(?: own)? date)$)",
    "format": r"as(?= (?:money|currency|(?:a )?percent(?:age)?|(?:a )?number)$)",
}
_VERBS = "|".join(f"(?P<{kind}>{verb})" for kind, verb in _CHANGES.items())
_CHANGE = re.compile(
    rf"""(?P<subject>(?:'[^']*'|"[^"]*"|[^'"])+?) (?:{_VERBS}) (?P<text>.+)""", re.I | re.S
)
_ADDITION = re.compile(r"add (?P<words>[^:=]+)[:=] *(?P<definition>.+)", re.I | re.S)
# What may follow a metric's SQL, in any order.
_PARTS = re.compile(
    r"""(?P<skipped>'[^']*'|"[^"]*"|\bdistinct from\b)|(?P<open>\()|(?P<close>\))|,? (?:"""
    r"(?P<table>from) |(?P<filter>where) |(?P<time>dated by) |(?P<active>while active from) "
    r"|(?P<over_time>on the last date)\b|(?P<rate_date>at the rate of) "
    r"|(?P<format>as) (?=money|currency|(?:a )?percent|(?:a )?number))",
    re.I,
)


class NotAReply(ConfigError):
    pass


class Change(NamedTuple):
    subject: int | str  # an item's number, or the name of something in the catalog
    kind: str
    text: str


@dataclass
class Reply:
    kept: set[int]  # those that it does not mention, too
    unsure: set[int] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)
    conventions: dict[str, str | int] = field(default_factory=dict)
    additions: list[dict[str, str]] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self, part: str = "") -> Iterator[None]:
        """Notes a mistake and goes on, so that all of them are told at once."""
        try:
            yield
        except ConfigError as error:
            self.mistakes.append(f"{part}: {error}" if part else str(error))

    def check(self) -> None:
        if self.mistakes:
            raise NotAReply("\n".join(dict.fromkeys(self.mistakes)))


def read_reply(text: str, step: Step) -> Reply:
    """Raises `NotAReply` unless it understands every part."""
    reply = understood(text, step)
    reply.check()
    return reply


def understood(text: str, step: Step) -> Reply:
    """Returns the parts that it understands, and the others as its mistakes."""
    size = len(step.items)
    if len(text) > MAX_REPLY_LENGTH:
        raise NotAReply(f"A reply has at most {MAX_REPLY_LENGTH:,} characters.")
    clauses = list(filter(None, map(str.strip, _CLAUSE.findall(text))))
    if not clauses:
        raise NotAReply("The reply is empty.")
    if step.kind == "overview":
        is_declined = _choice(text, size)[0] in ("all", "none") if len(text) < 20 else False
        return Reply(set(), conventions={} if is_declined else {"overview": text.strip()})
    reply = Reply(set(range(1, size + 1)))
    only: set[int] | None = None
    dropped: set[int] = set()
    for clause in clauses:
        with reply.noting():
            kind, numbers = _choice(clause, size)
            if kind in ("only", "none"):
                only = (only or set()) | numbers
            elif kind in ("dropped", "unsure"):
                (dropped if kind == "dropped" else reply.unsure).update(numbers)
            elif added := _ADDITION.fullmatch(clause):
                reply.additions.append({"words": added["words"], **_parts(added["definition"])})
            elif convention := _convention(clause):
                reply.conventions |= convention
            elif not kind and step.kind == "choice" and _is_name(clause):
                reply.changes.append(Change(step.words[0], "means", clause.removesuffix(".")))
            elif not kind:
                reply.changes += _changes(clause.removesuffix("."), size)
    if step.kind == "choice" and only is None and meant_by_name(step, reply):
        only = set()
    if step.kind == "choice" and only is None and size > 1:
        only = {c.subject for c in reply.changes if isinstance(c.subject, int)} or None
    reply.kept = (reply.kept if only is None else only) - dropped - reply.unsure
    return reply


def meant_by_name(step: Step, reply: Reply) -> str:
    """Returns the metric that a reply to a choice names, which the list need not have."""
    named = (c.text for c in reply.changes if c.kind == "means" and c.subject == step.words[0])
    return next(named, "")


def _is_name(clause: str) -> bool:
    return not (
        _CHANGE.fullmatch(clause) or re.match(r"(?i)(add|drop|remove|delete|rename) ", clause)
    )


def words_in(text: str) -> list[str]:
    # The capitals of a plural such as "SKUs" would be read as two words.
    text = re.sub(r"\b[A-Z]{2,}s\b", lambda found: found[0].lower(), text)
    words = [word.strip(" '\"“”.") for word in re.split(r",(?: or | and )?| or ", text)]
    if not all(map(name_words, words)):
        raise NotAReply(f"“{text}” is not a name, or a list of names with commas.")
    return words


def _parts(text: str, first: str = "sql") -> dict[str, str]:
    """Cuts a definition at its key words, other than those in quotes or brackets."""
    parts: dict[str, str] = {}
    key, start, depth = first, 0, 0
    for found in _PARTS.finditer(text):
        kind = found.lastgroup or ""
        depth += {"open": 1, "close": -1}.get(kind, 0)
        if not depth and kind not in ("skipped", "open", "close", key, *parts):
            parts[key], key, start = text[start : found.start()].strip(), kind, found.end()
    return parts | {key: text[start:].strip()}


def _choice(clause: str, size: int) -> tuple[str, set[int]]:
    plain = " ".join(clause.lower().rstrip(".").split())
    for kind, pattern in _CHOICES.items():
        if found := re.fullmatch(pattern, plain):
            return kind, _numbers(found.groupdict().get("numbers", ""), size)
    return "", set()


def _convention(clause: str) -> dict[str, str | int]:
    plain = clause.lower().removeprefix("the ").removeprefix("our ").removesuffix(".")
    if found := re.fullmatch(r"(?:fiscal|financial) year is named for its (start|end)", plain):
        return {"fiscal_year_named_for": found[1]}
    if found := re.fullmatch(r"currency is ([a-z]{3})", plain):
        return {"currency": found[1].upper()}
    found = re.fullmatch(r"(?:fiscal|financial) year (?:starts|begins) (?:in|on 1) (\w+)", plain)
    month = found and meanings("months").get(found[1])
    return {"fiscal_year_start": int(month)} if month else {}


def _numbers(text: str, size: int) -> set[int]:
    found: set[int] = set()
    for first, last in re.findall(r"(\d+)(?: ?(?:-|–|to) ?(\d+))?", text):
        low, high = sorted((_number(first, size), _number(last or first, size)))
        found.update(range(low, high + 1))
    return found


def _number(text: str, size: int) -> int:
    if not (len(text) < 9 and 1 <= int(text) <= size):
        raise NotAReply(f"There is no number {text} here: the list has {size}.")
    return int(text)


def _changes(clause: str, size: int) -> list[Change]:
    if found := re.fullmatch(r"(?:drop|remove|delete) (.+)", clause, re.IGNORECASE):
        return [Change(word, "drop", "") for word in words_in(found[1].replace(" and ", ","))]
    clause = re.sub(r"(?i)^rename (.+?) (?:to|as) ", r"\1 is called ", clause)
    found = _CHANGE.fullmatch(clause)
    if not found or clause.lower().startswith("add "):
        raise NotAReply(f"I do not understand “{clause}”.")
    kind, subject = next(kind for kind in _CHANGES if found[kind]), found["subject"].strip()
    parts = {kind: found["text"].strip()}
    if kind in ("where", "also_where", "time", "rate_date", "sql"):
        parts = _parts(found["text"], kind)
    subjects: list[int | str] = [subject]
    if re.fullmatch(_NUMBERS, subject):
        subjects = [*sorted(_numbers(subject, size))]
    return [
        Change(each, "where" if key == "filter" else key, text)
        for each in subjects
        for key, text in parts.items()
    ]
