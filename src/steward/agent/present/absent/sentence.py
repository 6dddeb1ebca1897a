"""Says which groups a snapshot lacks. No data tells one that is gone from one not counted."""

from steward.agent.compile.compilation import Compilation
from steward.agent.compile.levels.absent import MAX_ABSENT_GROUPS, Absences, absences
from steward.agent.compile.levels.notes import named_day
from steward.agent.queries.queries import Queries
from steward.agent.scope.over_time import is_whole_snapshot
from steward.agent.tasks.intent import Intent
from steward.agent.wording.wording import Wording


def absent_from_snapshot(queries: Queries, intent: Intent) -> str:
    """Returns a sentence on what had rows in an earlier snapshot and has none now, or nothing."""
    wording = queries.wording
    if intent.grain or intent.dated_by or intent.absent_in or queries.suppresses(intent):
        return ""
    if any(each.test not in ("in", "missing") for each in intent.filters):
        return ""  # rows pass in and out of a range all the time
    for measure in intent.measures if intent.groups or intent.filters else ():
        for part in queries.definitions.aggregates(measure):
            level = part.timing.level
            if (
                level
                and level.take == "last"
                and is_whole_snapshot(part)
                and not part.timing.offsets
            ):
                compilation = Compilation(wording, fetch=lambda sql: queries.run(sql).rows)
                found = absences(compilation, intent, measure, part)
                return _said(wording, intent, found) if found else ""
    return ""


def _said(wording: Wording, intent: Intent, found: Absences) -> str:
    request, day, groups = found
    table, definitions = request.rows.table, wording.definitions
    is_narrowed = request.rows.filters or request.rows.filter
    row = wording.say("absent_match" if intent.groups and is_narrowed else "absent_row")
    parts = {
        "table": wording.table(table),
        "day": named_day(request, day),
        "row": row if wording.access.sees_all_rows(table) else wording.say("absent_own", row=row),
    }
    reads = (read for field in intent.groups for read in definitions.dimension(field).reads)
    if not intent.groups:
        conditions = wording.listed(map(wording.filter, intent.filters))
        last = named_day(request, groups[0].last)
        text = wording.say("absent_rows", conditions=conditions, last=last, **parts)
    elif any(definitions.column_at(read).pii for read in reads):  # notices are kept unscanned
        text = wording.say("absent_some", **parts)
    else:
        names = [
            wording.say("absent_since", name=_name(wording, labels), last=named_day(request, last))
            for labels, last in groups[:MAX_ABSENT_GROUPS]
        ]
        names += [wording.say("absent_others")] if groups[MAX_ABSENT_GROUPS:] else []
        text = wording.say("absent_groups", names=wording.listed(names), **parts)
    meaning = "absent_fall" if intent.compare else "absent_meaning"
    return wording.say("gap").join([text, wording.say(meaning)])


def _name(wording: Wording, labels: tuple[object, ...]) -> str:
    blank = wording.say("absent_blank")
    return " / ".join(blank if label is None else str(label) for label in labels)
