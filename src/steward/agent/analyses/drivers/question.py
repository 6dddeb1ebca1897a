"""Reads the figure to be explained, and what the asker suspects."""

from typing import NamedTuple

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.outcomes.outcome import measures_named
from steward.agent.analyses.series import phrases
from steward.agent.parse.meanings import best
from steward.agent.parse.offers import ask_about_unknown
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Intent, Measure

_KEPT = ("measures", "filters", "period", "dated_by", "zone")


class Suspects(NamedTuple):
    fields: list[Field]  # of the figure's own rows
    measures: list[Measure]  # which can only be set beside it day by day


def read_target(inquiry: Inquiry, text: str) -> Intent:
    queries, last = inquiry.queries, inquiry.last
    wording = queries.wording
    last = (
        Intent(**{name: getattr(last, name) for name in _KEPT}) if last and last.measures else None
    )
    if last and phrases.is_blank(inquiry, text):
        intent, queries.is_follow_up = last, True
    else:
        bare = _with_bare_column(inquiry, text)
        intent = bare or inquiry.parser.intent(text, last, as_figure=True)
    if not intent.measures:
        raise AskBack(wording.say("figures_only"))
    if intent != Intent(**{name: getattr(intent, name) for name in _KEPT}):
        raise AskBack(wording.say("too_much_at_once"))
    options = {wording.measure(measure): measure for measure in intent.measures}
    measure = wording.choices.pick("series", wording.say("series_which_measure"), options)
    return intent.model_copy(update={"measures": (measure,)})


def _with_bare_column(inquiry: Inquiry, text: str) -> Intent | None:
    """The parser would take a yes-or-no column as a filter, and ask how to add up a score."""
    queries, tokens = inquiry.queries, inquiry.parser.tokens(text)
    wording = queries.wording
    names = tokens.of_kind("name")
    if tokens.of_kind("unknown") or not names:
        return None
    token = names[-1] if "的" in text else names[0]
    measures = measures_named(inquiry, token)
    is_plain = not tokens.before(token).has("sum", "avg", "count", "median", "min", "max", "not")
    if not (is_plain and measures and all(measure.of for measure in measures)):
        return None
    options = {wording.field(m.of, in_full=True): m for m in measures if m.of}
    measure = wording.choices.pick("driven", wording.say("which", text=token.text), options)
    rest = phrases.blanked(text, (token.start, token.end))
    if phrases.is_blank(inquiry, rest):
        return Intent(measures=(measure,))
    return inquiry.parser.intent(rest, Intent(measures=(measure,)))


def read_suspects(inquiry: Inquiry, text: str, intent: Intent, by_row: bool) -> Suspects:
    queries, meanings, tokens = (
        inquiry.queries,
        inquiry.parser.meanings,
        inquiry.parser.tokens(text, search=False),
    )
    wording = queries.wording
    if tokens.of_kind("unknown"):
        raise AskBack(ask_about_unknown(wording, text, tokens).text)
    allowed = ("filler", "and", "or", "of", "sum", "avg", "count")
    if left := [t.text for t in tokens if t.kind != "name" and not t.has(*allowed)]:
        raise AskBack(wording.say("not_placed", words=wording.listed(left)))
    found, [home, *_] = Suspects([], []), queries.definitions.tables(intent.measures[0])
    for token in tokens.of_kind("name"):
        fields = best(
            hit for hit in meanings.fields(token) if queries.definitions.reaches(home, hit[1])
        )
        measures = measures_named(inquiry, token) or [
            Measure(rows_of=t) for t in meanings.tables(token)
        ]
        if by_row and fields and not meanings.names_table(token):
            found.fields.extend(fields)
        elif measures and (meanings.metrics(token) or not measures[1:]):
            found.measures.extend(measures)
        else:
            raise AskBack(wording.say("drivers_cannot_relate", text=token.text))
    if found.fields and found.measures:
        raise AskBack(wording.say("too_much_at_once"))
    return found
