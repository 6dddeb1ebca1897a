"""Reads a steward's reply to a numbered list. What it does not understand changes nothing."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from steward.agent.language import meanings
from steward.bot.service.drafting.steps import Step
from steward.core.errors import ConfigError

MAX_REPLY_LENGTH = 10_000

_NUMBERS = r"(?P<numbers>\d(?:[\d\s,&–-]|and|to)*)"
_CLAUSE = re.compile(r"""(?:[^;'"]|(?<=\w)'(?=\w)|'[^']*'|"[^"]*"|['"])+""")
_CHOICES = {
    "all": r"(?:accept |keep |yes to )?all|yes|y|ok|okay",
    "none": r"(?:drop |no to )all|none|no|n",
    "dropped": rf"(?:(?:all|yes),? (?:but|except)(?: for)?|drop|not|no to) {_NUMBERS}",
    "only": rf"(?:(?:only|just|keep|accept|yes to) )?{_NUMBERS}",
    "unsure": rf"(?:unsure|not sure)(?: of| about)? {_NUMBERS}",
}
_CHANGES = {
    "called": "is called",
    "also_called": "is also called",
    "not_called": "is not called",
    "joins": "joins to",
    "also_where": "also where",
    "where": "where",
    "time": "(?:is )?dated by",
    "sql": "sql:?",
}
_ADDITION = re.compile(
    r"add (?P<words>[^:]+): *(?P<sql>.+?)(?: from (?P<table>[^\s()]+)"
    r"(?: where (?P<filter>.+?))?(?:,? dated by (?P<time>[^\s,]+))?)?"
    r"(?:,? as (?P<format>money|a percentage))?",
    re.IGNORECASE | re.DOTALL,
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


def read_reply(text: str, step: Step) -> Reply:
    """Raises `NotAReply` unless it understands every part."""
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
        kind, numbers = _choice(clause, size)
        if kind in ("only", "none"):
            only = (only or set()) | numbers
        elif kind in ("dropped", "unsure"):
            (dropped if kind == "dropped" else reply.unsure).update(numbers)
        elif added := _ADDITION.fullmatch(clause):
            reply.additions.append({key: text for key, text in added.groupdict().items() if text})
        elif convention := _convention(clause):
            reply.conventions |= convention
        elif not kind:
            reply.changes.append(_change(clause, size))
    reply.kept = (reply.kept if only is None else only) - dropped - reply.unsure
    return reply


def _choice(clause: str, size: int) -> tuple[str, set[int]]:
    plain = " ".join(clause.lower().rstrip(".").split())
    for kind, pattern in _CHOICES.items():
        if found := re.fullmatch(pattern, plain):
            return kind, _numbers(found.groupdict().get("numbers", ""), size)
    return "", set()


def _convention(clause: str) -> dict[str, str | int]:
    plain = clause.lower().removeprefix("the ").removeprefix("our ")
    if found := re.fullmatch(r"currency is ([a-z]{3})", plain):
        return {"currency": found[1].upper()}
    found = re.fullmatch(r"(?:fiscal|financial) year starts in (\w+)", plain)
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


def _change(clause: str, size: int) -> Change:
    for kind, verb in _CHANGES.items():
        subject = {"also_called": r"\d+|\S.*?", "joins": r"\S+\.\S+"}.get(kind, r"\d+")
        if found := re.fullmatch(rf"({subject}) {verb} (.+)", clause, re.IGNORECASE | re.DOTALL):
            name = _number(found[1], size) if found[1].isdecimal() else found[1]
            return Change(name, kind, found[2].strip())
    raise NotAReply(f"I do not understand “{clause}”.")
