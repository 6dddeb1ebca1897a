"""Asks about a length of time that is compared with nothing, as in "calls over 7 days"."""

from steward.agent.parse.settle import UNITS
from steward.agent.parse.tokens import Tokens
from steward.agent.parse.units.reading import is_cue
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.wording.wording import Wording


def check_lengths_of_time(wording: Wording, tokens: Tokens, text: str) -> None:
    """Stops its number from being read as a limit, and its unit as the grain."""
    for number in tokens.of_kind("number"):
        test, unit = tokens.before(number), tokens.after(number)
        is_tested = test.has("gt", "gte", "lt", "lte", "eq") or (
            test.has("and", "until") and tokens.before(test).kind == "number"
        )
        is_open = tokens.after(unit).has("gte_after", "lte_after")
        if not (unit.has(*UNITS) and (is_tested or is_open)):
            continue
        length, questions = text[number.start : unit.end], {}
        if is_cue("also_a_period", test.text):
            period = wording.say("units_last", length=length)
            questions[period] = f"{text[: test.start]}{period}{text[unit.end :]}"
        raise NotUnderstood(wording.say("units_length_of_what", length=length), questions=questions)
