"""Answers "show the funnel" and "conversion from one step to another"."""

from collections.abc import Iterator
from typing import Any

from steward.agent.analyses.entity_events.horizon import horizon_of
from steward.agent.analyses.entity_events.reading import Reading, carry_on
from steward.agent.analyses.entity_events.wording import (
    count,
    extremes,
    note_rows,
    note_subject,
    percent,
    subtitled,
)
from steward.agent.analyses.funnel.chart import chart_of
from steward.agent.analyses.funnel.figures import Counts, Figures
from steward.agent.analyses.funnel.query import FunnelQuery
from steward.agent.analyses.funnel.question import Funnel, read_funnel
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.present.sentence import capitalised, finished, setting
from steward.agent.queries.queries import Queries
from steward.agent.queries.statements import Runs
from steward.agent.tasks.answer import Answer
from steward.agent.wording.wording import Wording


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    return _respond(Reading(inquiry, [inquiry.text]))


def follow_up(inquiry: Inquiry) -> Answer | None:
    return carry_on(inquiry, _respond, "window", "any_order")


def _respond(reading: Reading) -> Answer | None:
    queries, runs = reading.queries, Runs(reading.queries)
    wording = queries.wording
    funnel = read_funnel(reading, runs)
    if funnel is None:
        return None
    intent, first = funnel.intent, funnel.steps[0]
    horizon = horizon_of(queries, runs, funnel.steps, intent.zone)
    query = FunnelQuery(queries, funnel, horizon.complete)
    overview = runs.run(query.statement, query.overview(), ["number"] * 4)
    closed, still_open, converted, out_of_turn = overview.rows[0]
    split = ["plain"] * len(intent.groups) or [intent.grain or ""] * bool(intent.grain)
    formats = [*split, "plain", "number", "percent", "percent"]
    table = runs.run(query.statement, query.table(with_open=not closed), formats)

    figures, where = Figures.of(table, len(funnel.steps)), setting(wording, intent, runs.scope())
    table_name = wording.plural(wording.table(first.rows.table))
    who = funnel.subject.label(queries) if funnel.subject else table_name
    if not closed + still_open:
        text = finished(wording, wording.say("funnel_nobody", who=who, step=first.name), where)
        return wording.answer(
            text + wording.say("gap") + horizon.extent(queries), evidence=(table,)
        )
    lines = list(_findings(wording, funnel, figures, who, where))
    if still_open:
        key = "funnel_open" if closed else "funnel_all_open"
        numbers = {"count": count(wording, still_open), "converted": count(wording, converted)}
        lines.insert(len(lines) if closed else 0, wording.say(key, who=who, **numbers))
    if out_of_turn:  # with no window to explain it, it points at the data and belongs in the reply
        parts = {"count": count(wording, out_of_turn), "who": who, "step": funnel.steps[-1].name}
        key = "funnel_too_late" if funnel.window else "funnel_out_of_turn"
        (wording.notices if funnel.window else lines).append(wording.say(key, **parts))
    _note_method(queries, funnel)
    return wording.answer(
        "\n".join(filter(None, lines)),
        evidence=(table, overview, *horizon.evidence),
        analysis=_document(funnel, figures, still_open),
        chart=subtitled(wording, chart_of(wording, funnel, figures, who), where),
        basis="certified" if funnel.is_declared else "catalog",
        steps=runs.steps("funnel_step"),
    )


def _findings(
    wording: Wording, funnel: Funnel, figures: Figures, who: str, where: list[str]
) -> Iterator[str]:
    total, names = figures.total, [step.name for step in funnel.steps]
    headline = wording.say(
        "funnel_headline",
        rate=percent(wording, total.share()),
        entered=count(wording, total.reached[0]),
        who=who,
        first=names[0],
        last=names[-1],
        window=wording.say("funnel_within", length=_length(wording, funnel))
        if funnel.window
        else "",
    )
    yield finished(wording, headline, where)
    shown = [f"{name} {count(wording, n)}" for name, n in zip(names, total.reached, strict=True)]
    for step in range(1, len(names)):
        onward = percent(wording, total.share(step, step - 1))
        shown[step] = wording.say("aside", main=shown[step], aside=onward)
    yield capitalised(" → ".join(shown))
    rates = [(rate, n) for n in range(1, len(names)) if (rate := total.share(n, n - 1)) is not None]
    rate, step = min(rates)
    if len(names) > 2 and rate < 1:
        lost = count(wording, total.reached[step - 1] - total.reached[step])
        ends = {"before": names[step - 1], "step": names[step]}
        yield wording.say(
            "funnel_largest_drop", rate=percent(wording, 1 - rate), count=lost, **ends
        )
    sizes = [(each.segment, each.reached[0], each.share()) for each in figures.segments]
    yield extremes(wording, funnel.intent, sizes)


def _length(wording: Wording, funnel: Funnel) -> str:
    size, unit = funnel.window or (0, "day")
    name = wording.say(f"funnel_{unit}")
    return wording.say("funnel_length", count=size, unit=wording.plural(name) if size > 1 else name)


def _note_method(queries: Queries, funnel: Funnel) -> None:
    wording = queries.wording
    first = funnel.steps[0]
    wording.note("funnel_ordered" if funnel.is_ordered else "funnel_unordered", step=first.name)
    if funnel.subject:
        wording.note("funnel_enters_once", step=first.name)
        note_subject(queries, funnel.subject, first)
    if not funnel.window:
        wording.note("funnel_no_window")
    note_rows(wording, funnel.intent, funnel.steps)


def _document(funnel: Funnel, figures: Figures, still_open: int) -> dict[str, Any]:
    def steps(counts: Counts) -> list[dict[str, Any]]:
        return [
            {
                "name": step.name,
                "count": counts.reached[n],
                "of_previous": counts.share(n, n - 1) if n else None,
                "of_first": counts.share(n),
            }
            for n, step in enumerate(funnel.steps)
        ]

    return {
        "kind": "funnel",
        "steps": steps(figures.total),
        "window": funnel.window._asdict() if funnel.window else None,
        "open": still_open,
        "segments": [{"value": each.segment, "steps": steps(each)} for each in figures.segments],
    }
