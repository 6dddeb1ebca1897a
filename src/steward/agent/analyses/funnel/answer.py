"""Answers "show the funnel" and "conversion from one step to another"."""

from collections.abc import Iterator
from typing import Any

from steward.agent.analyses.funnel.chart import chart_of
from steward.agent.analyses.funnel.figures import Counts, Figures
from steward.agent.analyses.funnel.query import FunnelQuery
from steward.agent.analyses.funnel.question import Funnel, read_funnel
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.journeys.horizon import horizon_of
from steward.agent.analyses.journeys.reading import Reading, carry_on
from steward.agent.analyses.journeys.sql import Runs
from steward.agent.analyses.journeys.wording import (
    count,
    extremes,
    note_rows,
    note_subject,
    percent,
    subtitled,
)
from steward.agent.answer import Answer
from steward.agent.reply.sentence import capitalised, finished, setting
from steward.agent.work import Work


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    return _respond(Reading(inquiry, [inquiry.text]))


def follow_up(inquiry: Inquiry) -> Answer | None:
    return carry_on(inquiry, _respond, "window", "any_order")


def _respond(reading: Reading) -> Answer | None:
    work, runs = reading.work, Runs(reading.work)
    funnel = read_funnel(reading, runs)
    if funnel is None:
        return None
    intent, first = funnel.intent, funnel.steps[0]
    horizon = horizon_of(work, runs, funnel.steps, intent.zone)
    query = FunnelQuery(work, funnel, horizon.complete)
    overview = runs.run(query.statement, query.overview(), ["number"] * 4)
    closed, still_open, converted, out_of_turn = overview.rows[0]
    split = ["plain"] * len(intent.groups) or [intent.grain or ""] * bool(intent.grain)
    formats = [*split, "plain", "number", "percent", "percent"]
    table = runs.run(query.statement, query.table(with_open=not closed), formats)

    figures, where = Figures.of(table, len(funnel.steps)), setting(work, intent, runs.scope())
    table_name = work.naming.plural(work.naming.table(first.rows.table))
    who = funnel.subject.label(work) if funnel.subject else table_name
    if not closed + still_open:
        text = finished(work, work.say("funnel_nobody", who=who, step=first.name), where)
        return work.answer(text + work.say("gap") + horizon.extent(work), evidence=(table,))
    lines = list(_findings(work, funnel, figures, who, where))
    if still_open:
        key = "funnel_open" if closed else "funnel_all_open"
        numbers = {"count": count(work, still_open), "converted": count(work, converted)}
        lines.insert(len(lines) if closed else 0, work.say(key, who=who, **numbers))
    if out_of_turn:  # with no window to explain it, it points at the data and belongs in the reply
        parts = {"count": count(work, out_of_turn), "who": who, "step": funnel.steps[-1].name}
        key = "funnel_too_late" if funnel.window else "funnel_out_of_turn"
        (work.notices if funnel.window else lines).append(work.say(key, **parts))
    _note_method(work, funnel)
    return work.answer(
        "\n".join(filter(None, lines)),
        evidence=(table, overview, *horizon.evidence),
        analysis=_document(funnel, figures, still_open),
        chart=subtitled(work, chart_of(work, funnel, figures, who), where),
        basis="certified" if funnel.is_declared else "catalog",
        steps=runs.steps("funnel_step"),
    )


def _findings(
    work: Work, funnel: Funnel, figures: Figures, who: str, where: list[str]
) -> Iterator[str]:
    total, names = figures.total, [step.name for step in funnel.steps]
    headline = work.say(
        "funnel_headline",
        rate=percent(work, total.share()),
        entered=count(work, total.reached[0]),
        who=who,
        first=names[0],
        last=names[-1],
        window=work.say("funnel_within", length=_length(work, funnel)) if funnel.window else "",
    )
    yield finished(work, headline, where)
    shown = [f"{name} {count(work, n)}" for name, n in zip(names, total.reached, strict=True)]
    for step in range(1, len(names)):
        onward = percent(work, total.share(step, step - 1))
        shown[step] = work.say("aside", main=shown[step], aside=onward)
    yield capitalised(" → ".join(shown))
    rates = [(rate, n) for n in range(1, len(names)) if (rate := total.share(n, n - 1)) is not None]
    rate, step = min(rates)
    if len(names) > 2 and rate < 1:
        lost = count(work, total.reached[step - 1] - total.reached[step])
        ends = {"before": names[step - 1], "step": names[step]}
        yield work.say("funnel_largest_drop", rate=percent(work, 1 - rate), count=lost, **ends)
    sizes = [(each.segment, each.reached[0], each.share()) for each in figures.segments]
    yield extremes(work, funnel.intent, sizes)


def _length(work: Work, funnel: Funnel) -> str:
    size, unit = funnel.window or (0, "day")
    name = work.say(f"funnel_{unit}")
    return work.say(
        "funnel_length", count=size, unit=work.naming.plural(name) if size > 1 else name
    )


def _note_method(work: Work, funnel: Funnel) -> None:
    first = funnel.steps[0]
    work.note("funnel_ordered" if funnel.is_ordered else "funnel_unordered", step=first.name)
    if funnel.subject:
        work.note("funnel_enters_once", step=first.name)
        note_subject(work, funnel.subject, first)
    if not funnel.window:
        work.note("funnel_no_window")
    note_rows(work, funnel.intent, funnel.steps)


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
