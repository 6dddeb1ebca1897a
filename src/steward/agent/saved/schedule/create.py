"""Sets up a digest or an alert, having shown that it can be answered."""

from dataclasses import replace
from zoneinfo import ZoneInfo

from steward.agent.analyses.inquiry import Inquiry
from steward.agent.saved.dashboard.finding import MARK, reference_in
from steward.agent.saved.dashboard.parts import GRAMMAR as DASHBOARDS
from steward.agent.saved.grammar import trimmed, without
from steward.agent.saved.replay import (
    last_question,
    question_of,
    refuse_personal,
    replay,
    saving_entry,
)
from steward.agent.saved.schedule import alert, condition, timing
from steward.agent.saved.schedule.digest import answer_for, digest_answer, needs_window
from steward.agent.saved.schedule.spec import Cadence, Schedule
from steward.agent.saved.schedule.timing import GRAMMAR
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack, Declined


def create_digest(inquiry: Inquiry) -> Answer | None:
    queries = inquiry.queries
    wording = queries.wording
    text, is_for_channel = _without_place(inquiry.text)
    text, cadence = timing.read_time(inquiry, text)
    readings = [
        (parts, kind, days)
        for rest, kind, days in timing.marked(text)
        if (parts := GRAMMAR.whole("digest", rest))
    ]
    if not readings:
        return None
    parts, kind, days = readings[0]
    spec = _schedule(inquiry, timing.with_days(wording, cadence, kind, days), is_for_channel)
    what = trimmed(parts["what"])
    is_last = GRAMMAR.whole("this", what) is not None
    if dashboard := _dashboard_in(inquiry, what, is_last):
        spec = spec.model_copy(update={"dashboard": dashboard})
        return _saved(inquiry, spec, digest_answer(inquiry, spec))
    question = last_question(inquiry) if is_last else question_of(wording, what)
    read = replay(inquiry, question)
    is_windowed = not is_last and needs_window(inquiry, question, read, spec.cadence)
    spec = spec.model_copy(update={"question": question, "is_windowed": is_windowed})
    if is_windowed:
        wording.note("schedule_month_window" if spec.cadence.day_of_month else "schedule_window")
    return _saved(inquiry, spec, answer_for(inquiry, spec, read), is_of_last=is_last)


def create_alert(inquiry: Inquiry, words: str, is_certain: bool) -> Answer | None:
    """Without `is_certain`, as in "tell me if …", the words may be an ordinary question."""
    queries = inquiry.queries
    wording = queries.wording
    found = condition.find_test(words)
    if found is None and is_certain:
        raise AskBack(wording.say("schedule_how_alerts_go"))
    if found is None or (not is_certain and _is_about_the_past(inquiry, found[0])):
        return None
    text, cadence = timing.read_time(inquiry, _without_place(found[0])[0])
    watch = condition.read_watch(inquiry, text, *found[1:])
    intent, [start] = inquiry.prepared(watch.intent), alert.finished_periods(wording, watch, None)
    if watch.test == "unusual":  # it refuses a history that is too short
        from steward.agent.analyses.anomaly.find import find_anomalies

        find_anomalies(queries, intent.model_copy(update={"grain": watch.unit}))
    latest = alert.read(queries, watch, intent, [start])
    lines = [
        wording.say("schedule_watching", condition=condition.describe(wording, watch, latest.form)),
        alert.told(wording, watch, latest, latest.each[0]),
    ]
    wording.note("schedule_only_finished")
    spec = _schedule(inquiry, cadence, _without_place(inquiry.text)[1])
    preview = wording.answer("\n".join(lines), evidence=(latest.evidence,))
    return _saved(inquiry, spec.model_copy(update={"watch": watch}), preview)


def _is_about_the_past(inquiry: Inquiry, text: str) -> bool:
    for unit in ("day", "week", "month"):
        text = without(text, found) if (found := GRAMMAR.search(f"per_{unit}", text)) else text
    dates = inquiry.parser.tokens(text, search=False).of_kind("date")
    return bool(dates or GRAMMAR.search("past", inquiry.text))


def _without_place(text: str) -> tuple[str, bool]:
    found = GRAMMAR.search("here", text)
    return without(text, found, "") if found else text, bool(found or GRAMMAR.search("us", text))


def _schedule(inquiry: Inquiry, cadence: Cadence, is_for_channel: bool) -> Schedule:
    question = inquiry.queries.scope.question
    return Schedule(
        asked=inquiry.text,
        language=inquiry.queries.wording.language,
        cadence=cadence,
        channel=question.channel if is_for_channel else "",
        origin=question.origin,
    )


def _dashboard_in(inquiry: Inquiry, text: str, is_last: bool) -> int | None:
    """Only the asker's own: someone else's could be changed under them."""
    queries, before = inquiry.queries, inquiry.before
    in_thread = before.state.get("id") if before.analysis == "dashboard" else None
    marked, named = reference_in(replace(inquiry, text=text))
    is_named = DASHBOARDS.search("noun", text) and (named or marked.endswith(MARK))
    if not (is_named or (is_last and before.analysis == "dashboard")):
        return None
    own = [saved.id for saved in inquiry.stores.dashboards.of(queries.access.subject)]
    chosen = named[0].id if named else in_thread or (own[0] if len(own) == 1 else None)
    is_draft = not named and "draft" in before.state
    if chosen not in own or is_draft or not (is_last or marked == MARK):
        raise AskBack(queries.wording.say("schedule_which_dashboard"))
    return chosen


def _saved(
    inquiry: Inquiry, spec: Schedule, preview: Answer, *, is_of_last: bool = False
) -> Answer:
    queries, store = inquiry.queries, inquiry.stores.schedules
    wording = queries.wording
    if queries.scope.question.rerun:  # someone else asked for it
        return preview
    refuse_personal(queries)
    limit, ignored = (
        queries.scope.settings.chat.schedules_per_person,
        {"asked", "language", "origin"},
    )
    twins = (
        saved
        for saved in store.every(queries.access.subject)
        if saved.surface == queries.scope.question.surface
        and saved.spec.model_dump(exclude=ignored) == spec.model_dump(exclude=ignored)
    )
    saved = next(twins, None) or store.add(spec, saving_entry(inquiry, is_of_last), limit)
    if saved is None:
        raise Declined("too_many_schedules", wording.say("schedule_too_many", limit=limit))
    inquiry.is_command, inquiry.state = True, {"schedule": saved.id}
    name = wording.say(f"schedule_{spec.kind}", number=saved.id)
    opening = wording.say(
        f"schedule_{spec.kind}_set",
        name=name,
        when=timing.describe(wording, spec.cadence),
        where=wording.say(f"schedule_to_{saved.destination}"),
        first=wording.day(saved.due_at.astimezone(ZoneInfo(spec.cadence.zone)).date()),
    )
    wording.note("schedule_how_to_stop", name=name.lower())
    analysis = {"kind": "schedule", "id": saved.id, "next": saved.due_at.isoformat()}
    return preview.model_copy(update={"text": f"{opening}\n{preview.text}", "analysis": analysis})
