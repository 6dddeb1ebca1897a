"""Reads a question into cohorts: who, what starts them, what counts as coming back, how often."""

from dataclasses import dataclass, replace
from typing import cast

from steward.agent.analyses.entity_events.activity import Activity, dated_measures
from steward.agent.analyses.entity_events.dates import date_steps, dates_called, pick_date
from steward.agent.analyses.entity_events.horizon import Horizon, horizon_of
from steward.agent.analyses.entity_events.measures import measure_tokens, take_measure
from steward.agent.analyses.entity_events.phrase import Phrase, called, count_and_unit, pattern
from steward.agent.analyses.entity_events.reading import Reading
from steward.agent.analyses.entity_events.subjects import (
    Subject,
    pick_subject,
    subjects_of,
    take_subject,
    time_table,
)
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Intent, Measure, Period, Unit
from steward.agent.tasks.periods import DAY, between

AGES = {"day": 30, "week": 12, "month": 12, "quarter": 8, "year": 5}  # later periods shown
MAX_AGE = 90
DAILY_COHORTS = 60  # where no period is named


@dataclass(frozen=True)
class Cohorts:
    subject: Subject
    start: Activity
    activity: Activity
    # Its period picks cohorts. A grain is left only if it differs from `unit`, and then splits.
    intent: Intent
    unit: Unit
    focus: int  # the later period that the reply leads with
    horizon: Horizon

    @property
    def ages(self) -> range:
        """Everyone is active in the period of their first activity, so that one is left out."""
        return range(int(self.start == self.activity), max(AGES[self.unit], self.focus) + 1)

    @property
    def is_split(self) -> bool:
        return bool(self.intent.groups or self.intent.grain)


def read_cohorts(reading: Reading, runs: Runs) -> Cohorts:
    queries, phrase = reading.queries, reading.phrase
    wording = queries.wording
    said = reading.option("age")
    focus, focus_unit = (count_and_unit(said) if said else None) or (1, "")
    if not 0 < focus <= MAX_AGE:
        raise AskBack(wording.say("cohort_bad_age", limit=MAX_AGE))
    anchors = [match.start() for match in phrase.take("cohort")]
    phrase.take_filler("cohort_filler")
    subjects = subjects_of(wording)
    named = take_subject(phrase, subjects, anchors)
    start, activity = _take_start(queries, phrase), _take_event(queries, phrase)
    measure = None if activity else _take_measure(reading)
    reading.require_known()
    tables = [each.rows.table for each in (start, activity) if each]
    tables += queries.definitions.tables(measure) if measure else []
    subject = pick_subject(
        queries, named, [s for s in subjects if all(s.key_from(queries, t) for t in tables)]
    )
    if activity:
        measure = Measure(rows_of=activity.rows.table)
    measure = measure or _usual_measure(queries, subject)
    name = (start or activity or Activity.of_measure(queries, measure)).name

    asked = Measure(rows_of=start.rows.table) if start else measure
    intent = reading.checked(reading.intent(asked), asked, name)
    if start:
        measure = reading.inquiry.prepared(Intent(measures=(measure,))).measures[0]
    activity = activity or _rows_of(queries, measure if start else intent.measures[0])
    activity = activity if start else activity.limited(intent.filters)
    start = start.limited(intent.filters) if start else activity

    horizon = horizon_of(queries, runs, [activity], intent.zone)
    unit = cast(Unit, focus_unit) or intent.grain or _usual_unit(intent.period, horizon)
    intent = intent.model_copy(update={"grain": None if intent.grain == unit else intent.grain})
    if intent.groups and intent.grain:
        raise NotUnderstood(wording.say("journey_too_much"))
    is_long = (horizon.last - horizon.first).days > DAILY_COHORTS + focus
    if unit == "day" and is_long and not (intent.period or intent.groups or intent.grain):
        first = horizon.last - DAY * (DAILY_COHORTS + focus)
        intent = intent.model_copy(update={"period": between(first, horizon.last)})
    return Cohorts(subject, start, activity, intent, unit, focus, horizon)


def _rows_of(queries: Queries, measure: Measure) -> Activity:
    """Named for its dated table, since the measure's value plays no part."""
    activity, table = (
        Activity.of_measure(queries, measure),
        time_table(queries.wording, queries.definitions.metric(measure)),
    )
    return replace(activity, name=queries.wording.table(table or activity.rows.table))


def _take_start(queries: Queries, phrase: Phrase) -> Activity | None:
    """As in "by signup month", "signup cohorts" and "since signup"."""
    events = called(((event.name, *event.synonyms), event) for event in queries.view.events())

    def is_start(start: int, end: int) -> bool:
        is_followed = pattern("after_start").match(phrase.typed[end:])
        return bool(is_followed or phrase.lead("before_start", start))

    for start, end, found in phrase.mentions(events):
        if is_start(start, end):
            phrase.take_lead("before_start", start)
            phrase.blank(start, end)
            return Activity.of_event(queries, found[0])
    for mention in phrase.mentions(dates_called(queries.scope)):
        if is_start(mention.start, mention.end):
            field = pick_date(queries.wording, phrase, mention, mention.meanings)
            phrase.take_lead("before_start", mention.start)
            phrase.blank(mention.start, mention.end)
            return date_steps(queries.wording, [field])[0]
    return None


def _take_event(queries: Queries, phrase: Phrase) -> Activity | None:
    events = called(((event.name, *event.synonyms), event) for event in queries.view.events())
    for start, end, found in phrase.mentions(events):
        phrase.take_lead("based_on", start)
        phrase.blank(start, end)
        return Activity.of_event(queries, found[0])
    return None


def _take_measure(reading: Reading) -> Measure | None:
    """Only its rows matter. "Revenue retention" asks for something else, and is not answered."""
    queries, phrase = reading.queries, reading.phrase
    for token in measure_tokens(reading):
        is_basis = phrase.lead("based_on", token.start)
        measure = take_measure(reading, token)
        metric, name = queries.definitions.metric(measure), queries.wording.measure(measure)
        is_count = queries.definitions.function(metric) in ("count", "distinct")
        if metric.formula or not (is_basis or is_count):
            raise NotUnderstood(queries.wording.say("cohort_counts_people", name=name))
        return measure
    meanings = reading.parser.meanings
    for token in reading.parser.tokens(phrase.rest, search=False):
        tables = meanings.tables(token) if meanings.names_table(token) else []
        is_dated = len(tables) == 1 and queries.definitions.table(tables[0]).time
        if is_dated and not phrase.lead("split", token.start):
            phrase.take_lead("based_on", token.start)
            phrase.blank(token.start, token.end)
            return Measure(rows_of=tables[0])
    return None


def _usual_measure(queries: Queries, subject: Subject) -> Measure:
    wording = queries.wording
    if subject.metric:
        return Measure(metric=subject.metric)
    measures = dated_measures(queries, subject)
    by_rows: dict[object, Measure] = {}
    for measure in [each for each in measures if each.metric] or measures:
        metric = queries.definitions.metric(measure)
        by_rows.setdefault((own_time(Compilation(wording), metric), metric.filter), measure)
    options = {Activity.of_measure(queries, measure).name: measure for measure in by_rows.values()}
    if not options:
        raise NotUnderstood(wording.say("journey_nobody"))
    return wording.choices.pick("cohort:activity", wording.say("cohort_which_activity"), options)


def _usual_unit(period: Period | None, horizon: Horizon) -> Unit:
    days = (horizon.last - horizon.first).days
    if period and period.start and period.end:
        length = between(period.start, period.end).length
        is_months = length and length.unit == "month"
        days = days if is_months else min(days, (period.end - period.start).days)
    return "day" if days < 21 else "week" if days < 92 else "month"
