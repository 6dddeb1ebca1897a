"""Reads which single series a question is about."""

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series.phrases import is_blank
from steward.agent.queries.intents import run_intent
from steward.agent.scope.scope import Scope
from steward.agent.tasks.answer import Basis
from steward.agent.tasks.asking import MAX_OPTIONS, AskBack
from steward.agent.tasks.intent import Filter, Intent, Measure, Ranking

_CARRIED = ("measures", "filters", "dated_by", "zone", "grain")


def read_series(inquiry: Inquiry, text: str, *, keeps_period: bool) -> Intent:
    """One measure and no groups. What is not said is taken from the question before."""
    queries, last = inquiry.queries, inquiry.last
    wording = queries.wording
    if last:
        carried = (*_CARRIED, "period") if keeps_period else _CARRIED
        last = Intent(**{name: getattr(last, name) for name in carried}) if last.measures else None
    if last and is_blank(inquiry, text):
        intent, queries.is_follow_up = last, True
    else:
        intent = inquiry.parser.intent(text, last, as_figure=True)
    if not intent.measures:
        raise AskBack(wording.say("figures_only"))
    plain = Intent(**{name: getattr(intent, name) for name in (*_CARRIED, "period", "groups")})
    if intent != plain or intent.groups[1:]:
        raise AskBack(wording.say("too_much_at_once"))
    options = {wording.measure(measure): measure for measure in intent.measures}
    measure = wording.choices.pick("series", wording.say("series_which_measure"), options)
    intent = intent.model_copy(update={"measures": (measure,)})
    return _of_one_group(inquiry, intent) if intent.groups else intent


def _of_one_group(inquiry: Inquiry, intent: Intent) -> Intent:
    queries, field = inquiry.queries, intent.groups[0]
    wording = queries.wording
    update = {"grain": None, "period": None, "ranking": Ranking(limit=MAX_OPTIONS - 1)}
    rows = run_intent(queries, inquiry.prepared(intent.model_copy(update=update)))[2].rows
    options: dict[str, tuple[Filter, ...]] = {wording.say("series_total"): ()}
    options |= {
        wording.value(row[0]): (Filter(field=field, values=(row[0],)),)
        for row in rows
        if row[0] is not None
    }
    text = wording.say("series_which_group", name=wording.field(field))
    chosen = wording.choices.pick("series_group", text, options, confirm=True)
    return intent.model_copy(update={"groups": (), "filters": (*intent.filters, *chosen)})


def basis_of(scope: Scope, *measures: Measure) -> Basis:
    is_defined = all(
        scope.definitions.metric(measure).curated and not (measure.filters or measure.waived)
        for measure in measures
    )
    return "certified" if is_defined else "catalog"
