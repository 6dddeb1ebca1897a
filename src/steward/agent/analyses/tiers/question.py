"""Reads a question into tiers: who is ranked, by what value, and what to show for each tier."""

from dataclasses import dataclass

from steward.agent.analyses.journeys.activity import Activity, dated_measures
from steward.agent.analyses.journeys.measures import measure_tokens, take_measure
from steward.agent.analyses.journeys.phrase import pattern
from steward.agent.analyses.journeys.reading import Reading
from steward.agent.analyses.journeys.subjects import (
    Origin,
    Subject,
    pick_subject,
    subjects_of,
    tables_of,
    take_subject,
)
from steward.agent.asking import NotUnderstood
from steward.agent.intent import Field, Intent, Measure
from steward.agent.understand.fields import narrowed
from steward.agent.understand.meanings import is_quantity
from steward.agent.work import Work


@dataclass(frozen=True)
class Tiers:
    subject: Subject
    value: Measure
    activity: Activity  # the value's rows, within the question's conditions
    is_about_repeats: bool  # "how many bought again?"
    intent: Intent  # its measures, if any, are to be shown for each tier


def read_tiers(reading: Reading) -> Tiers:
    work, phrase, definitions = reading.work, reading.phrase, reading.work.definitions
    repeats = [] if pattern("tiers").search(phrase.typed) else phrase.take("repeat")
    anchors = [match.start() for match in repeats or phrase.take("tiers")]
    subjects = subjects_of(work)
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
    subject = pick_subject(work, named, subjects)
    value = value or _usual_value(work, subject, shown)
    metric = definitions.metric(value)
    if metric.formula or not definitions.is_amount(metric):
        raise NotUnderstood(work.say("tiers_not_a_value", name=work.naming.measure(value)))
    for measure in (value, *shown):
        if not all(subject.key_from(work, table) for table in definitions.tables(measure)):
            names = {"name": work.naming.measure(measure), "field": subject.label(work)}
            raise NotUnderstood(work.say("cannot_split", **names))

    asked = reading.intent(value)
    intent = reading.checked(asked, value, work.naming.measure(value))
    if repeats and (shown or intent.groups or intent.grain):
        raise NotUnderstood(work.say("tiers_repeats_unsplit"))
    if intent.groups and intent.grain:
        raise NotUnderstood(work.say("journey_too_much"))
    [value] = intent.measures
    if shown:
        intent = reading.inquiry.prepared(asked.model_copy(update={"measures": tuple(shown)}))
    elif not (intent.groups or intent.grain):
        intent = intent.model_copy(update={"measures": ()})
    activity = Activity.of_measure(work, value).limited(intent.filters)
    return Tiers(subject, value, activity, bool(repeats), intent)


def _usual_value(work: Work, subject: Subject, shown: list[Measure]) -> Measure:
    """The entity's own metric; else money that adds up; else any sum; else a count of rows."""
    definitions = work.definitions
    if subject.metric and subject.origin is Origin.DECLARED:
        return Measure(metric=subject.metric)
    measures = dated_measures(work, subject)
    sums = [m for m in measures if definitions.function(definitions.metric(m)) == "sum"]
    sums = narrowed(sums, lambda measure: definitions.metric(measure).format == "currency")
    # A metric that others multiply to is the one that the business goes by.
    sums = narrowed(sums, lambda measure: definitions.metric(measure).factors)
    dated = {measure.rows_of for measure in measures}
    columns = [
        Measure(function="sum", of=Field(table=table.name, name=column.name))
        for table in tables_of(work)
        if table.name in dated or (not table.time and any(j.one in dated for j in table.joins))
        for column in table.columns
        if is_quantity(column)
    ]
    found = narrowed(sums or columns or measures, lambda measure: measure in shown)
    options = {work.naming.measure(measure, in_full=True): measure for measure in found}
    if not options:
        raise NotUnderstood(work.say("journey_nobody"))
    text = work.say("tiers_which_value", who=subject.label(work))
    return work.choices.pick("tiers:value", text, options, confirm=not sums)
