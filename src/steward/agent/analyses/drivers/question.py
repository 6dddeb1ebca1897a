"""Reads the figure to be explained, and what the asker suspects."""

from typing import NamedTuple

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.outcomes.outcome import measures_named
from steward.agent.analyses.series import phrases
from steward.agent.asking import AskBack
from steward.agent.intent import Field, Intent, Measure
from steward.agent.understand.meanings import best
from steward.agent.understand.offers import ask_about_unknown

_KEPT = ("measures", "filters", "period", "dated_by", "zone")


class Suspects(NamedTuple):
    fields: list[Field]  # of the figure's own rows
    measures: list[Measure]  # which can only be set beside it day by day


def read_target(inquiry: Inquiry, text: str) -> Intent:
    work, last = inquiry.work, inquiry.last
    last = (
        Intent(**{name: getattr(last, name) for name in _KEPT}) if last and last.measures else None
    )
    if last and phrases.is_blank(inquiry, text):
        intent, work.is_follow_up = last, True
    else:
        bare = _with_bare_column(inquiry, text)
        intent = bare or inquiry.parser.intent(text, last, as_figure=True)
    if not intent.measures:
        raise AskBack(work.say("figures_only"))
    if intent != Intent(**{name: getattr(intent, name) for name in _KEPT}):
        raise AskBack(work.say("too_much_at_once"))
    options = {work.naming.measure(measure): measure for measure in intent.measures}
    measure = work.choices.pick("series", work.say("series_which_measure"), options)
    return intent.model_copy(update={"measures": (measure,)})


def _with_bare_column(inquiry: Inquiry, text: str) -> Intent | None:
    """The parser would take a yes-or-no column as a filter, and ask how to add up a score."""
    work, tokens = inquiry.work, inquiry.parser.tokens(text)
    names = tokens.of_kind("name")
    if tokens.of_kind("unknown") or not names:
        return None
    token = names[-1] if "的" in text else names[0]
    measures = measures_named(inquiry, token)
    is_plain = not tokens.before(token).has("sum", "avg", "count", "median", "min", "max", "not")
    if not (is_plain and measures and all(measure.of for measure in measures)):
        return None
    options = {work.naming.field(m.of, in_full=True): m for m in measures if m.of}
    measure = work.choices.pick("driven", work.say("which", text=token.text), options)
    rest = phrases.blanked(text, (token.start, token.end))
    if phrases.is_blank(inquiry, rest):
        return Intent(measures=(measure,))
    return inquiry.parser.intent(rest, Intent(measures=(measure,)))


def read_suspects(inquiry: Inquiry, text: str, intent: Intent, by_row: bool) -> Suspects:
    work, meanings, tokens = (
        inquiry.work,
        inquiry.parser.meanings,
        inquiry.parser.tokens(text, search=False),
    )
    if tokens.of_kind("unknown"):
        raise AskBack(ask_about_unknown(work, text, tokens).text)
    allowed = ("filler", "and", "or", "of", "sum", "avg", "count")
    if left := [t.text for t in tokens if t.kind != "name" and not t.has(*allowed)]:
        raise AskBack(work.say("not_placed", words=work.naming.listed(left)))
    found, [home, *_] = Suspects([], []), work.definitions.tables(intent.measures[0])
    for token in tokens.of_kind("name"):
        fields = best(
            hit for hit in meanings.fields(token) if work.definitions.reaches(home, hit[1])
        )
        measures = measures_named(inquiry, token) or [
            Measure(rows_of=t) for t in meanings.tables(token)
        ]
        if by_row and fields and not meanings.names_table(token):
            found.fields.extend(fields)
        elif measures and (meanings.metrics(token) or not measures[1:]):
            found.measures.extend(measures)
        else:
            raise AskBack(work.say("drivers_cannot_relate", text=token.text))
    if found.fields and found.measures:
        raise AskBack(work.say("too_much_at_once"))
    return found
