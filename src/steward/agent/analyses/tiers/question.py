"""Reads a question into tiers: who is ranked, by what value, and what to show for each tier."""

from dataclasses import dataclass

from steward.agent.analyses.entity_events.activity import Activity, dated_measures
from steward.agent.analyses.entity_events.measures import measure_tokens, take_measure
from steward.agent.analyses.entity_events.phrase import pattern
from steward.agent.analyses.entity_events.reading import Reading
from steward.agent.analyses.entity_events.subjects import (
    Origin,
    Subject,
    pick_subject,
    subjects_of,
    tables_of,
    take_subject,
)
from steward.agent.parse.fields import narrowed
from steward.agent.parse.meanings import is_quantity
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import NotUnderstood
from steward.agent.tasks.intent import Field, Intent, Measure


@dataclass(frozen=True)
class Tiers:
    subject: Subject
    value: Measure
    activity: Activity  # the value's rows, within the question's conditions
    is_about_repeats: bool  # "how many bought again?"
    intent: Intent  # its measures, if any, are to be shown for each tier


def read_tiers(reading: Reading) -> Tiers:
    queries, phrase, definitions = reading.queries, reading.phrase, reading.queries.definitions
    wording = queries.wording
    repeats = [] if pattern("tiers").search(phrase.typed) else phrase.take("repeat")
    anchors = [match.start() for match in repeats or phrase.take("tiers")]
    subjects = subjects_of(wording)
    named = take_subject(phrase, subjects, anchors)
    for anchor in anchors:
        phrase.take_lead("split", anchor)
    phrase.take_filler("tiers_filler")
    value: Measure | None = None
    shown: list[Measure] = []
    for token in measure_tokens(reading):
        is_basis = phrase.lead("based_on", token.start)
        measure = take_measure(reading, token)
        if is_basis and value is None:
            value = measure
        else:
            shown.append(measure)
    reading.require_known()
    subject = pick_subject(queries, named, subjects)
    value = value or _usual_value(queries, subject, shown)
    metric = definitions.metric(value)
    if metric.formula or not definitions.is_amount(metric):
        raise NotUnderstood(wording.say("tiers_not_a_value", name=wording.measure(value)))
    for measure in (value, *shown):
        if not all(subject.key_from(queries, table) for table in definitions.tables(measure)):
            names = {"name": wording.measure(measure), "field": subject.label(queries)}
            raise NotUnderstood(wording.say("cannot_split", **names))

    asked = reading.intent(value)
    intent = reading.checked(asked, value, wording.measure(value))
    if repeats and (shown or intent.groups or intent.grain):
        raise NotUnderstood(wording.say("tiers_repeats_unsplit"))
    if intent.groups and intent.grain:
        raise NotUnderstood(wording.say("journey_too_much"))
    [value] = intent.measures
    if shown:
        intent = reading.inquiry.prepared(asked.model_copy(update={"measures": tuple(shown)}))
    elif not (intent.groups or intent.grain):
        intent = intent.model_copy(update={"measures": ()})
    activity = Activity.of_measure(queries, value).limited(intent.filters)
    return Tiers(subject, value, activity, bool(repeats), intent)


def _usual_value(queries: Queries, subject: Subject, shown: list[Measure]) -> Measure:
    """The entity's own metric; else money that adds up; else any sum; else a count of rows."""
    wording = queries.wording
    definitions = queries.definitions
    if subject.metric and subject.origin is Origin.DECLARED:
        return Measure(metric=subject.metric)
    measures = dated_measures(queries, subject)
    sums = [m for m in measures if definitions.function(definitions.metric(m)) == "sum"]
    sums = narrowed(sums, lambda measure: definitions.metric(measure).format == "currency")
    # A metric that others multiply to is the one that the business goes by.
    sums = narrowed(sums, lambda measure: definitions.metric(measure).factors)
    dated = {measure.rows_of for measure in measures}
    columns = [
        Measure(function="sum", of=Field(table=table.name, name=column.name))
        for table in tables_of(queries.scope)
        if table.name in dated or (not table.time and any(j.one in dated for j in table.joins))
        for column in table.columns
        if is_quantity(column)
    ]
    found = narrowed(sums or columns or measures, lambda measure: measure in shown)
    options = {wording.measure(measure, in_full=True): measure for measure in found}
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    text = wording.say("tiers_which_value", who=subject.label(queries))
    return wording.choices.pick("tiers:value", text, options, confirm=not sums)
