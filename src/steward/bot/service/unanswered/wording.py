"""Fixes and their trials in words, for the terminal and the console alike."""

from steward.bot.service.unanswered.inbox import Group
from steward.bot.service.unanswered.names import Meaning

OUTCOMES = {
    "answered": "answered",
    "partly": "another word is unknown",
    "unanswered": "no answer",
    "hidden": "not shown",
}


def meaning_text(meaning: Meaning) -> str:
    return f"{meaning.name} is {meaning.value}" if meaning.value else meaning.name


def fix_text(group: Group) -> str:
    fix = group.fix
    if fix.means:
        people = group.evidence[0][1]
        chosen = f"as {people} {'person' if people == 1 else 'people'} went on to say"
        kind = "Another name for" if fix.value else "A synonym of"
        return f"{kind} {fix.value or fix.means}{f' in {fix.means}' if fix.value else ''}, {chosen}"
    lacks = ", ".join(dict.fromkeys(case.lacks for case in group.cases if case.lacks))
    return {
        "access": f"A request for access to {lacks}" if lacks else "A request for access",
        "metric": "A new metric, or a synonym of one",
        "synonym": "A synonym of a dimension, column or table",
        "value": "A value's other name",
        "none": "See the reply and the trace",
    }[fix.kind]
