"""Answers "what drives it?"."""

from typing import Any

from steward.agent.analyses.attribution import answer as attribution
from steward.agent.analyses.drivers.by_day import cells_by_day, unlinked_metrics
from steward.agent.analyses.drivers.by_row import cells_by_row, has_row_figure
from steward.agent.analyses.drivers.cells import Cells
from steward.agent.analyses.drivers.model import Fit, fit
from steward.agent.analyses.drivers.question import read_suspects, read_target
from steward.agent.analyses.drivers.wording import MOST_TOLD, findings, score
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.outcomes.outcome import Outcome, outcome_of
from steward.agent.analyses.series import phrases
from steward.agent.analyses.series.chart import BLUE
from steward.agent.analyses.series.question import basis_of
from steward.agent.present.chart import WIDTH, Spec, framed, value_axis
from steward.agent.present.notices import assumptions
from steward.agent.present.sentence import capitalised, finished, setting
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Intent, Measure
from steward.agent.wording.wording import Wording


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    words = phrases.words_of("drivers")
    if phrases.is_ordinary(inquiry) or not phrases.free_matches(
        inquiry, inquiry.text, words["asking"]
    ):
        return None
    target, suspected = parts["target"], parts.get("named", "")
    if not suspected and phrases.free_matches(inquiry, target, words["change"]):
        return attribution.answer(inquiry, "why", {"before": "", "after": target})
    return _answer(inquiry, target, suspected)


def follow_up(inquiry: Inquiry) -> Answer | None:
    is_edit = phrases.is_edit(inquiry) and phrases.is_ordinary(inquiry)
    return _answer(inquiry, inquiry.text, inquiry.state["suspected"]) if is_edit else None


def _answer(inquiry: Inquiry, target: str, suspected: str) -> Answer:
    queries, words = inquiry.queries, phrases.words_of("drivers")
    wording = queries.wording
    inquiry.state = {"suspected": suspected}
    opening = (
        wording.say("drivers_opening_named", named=suspected)
        if suspected
        else wording.say("drivers_opening")
    )
    with phrases.asking_as(opening, keeps_places=False):
        inquiry.intent = read_target(inquiry, phrases.without(inquiry, target, words["spare"]))
    intent = inquiry.prepared(inquiry.intent)
    outcome = outcome_of(wording, intent.measures[0])
    if outcome.measure.of and outcome.format == "percent":
        inquiry.intent = None  # no ordinary question can follow on from a yes-or-no column
    by_row = bool(outcome.fraction and has_row_figure(outcome.fraction))
    suspects = read_suspects(
        inquiry, phrases.without(inquiry, suspected, words["spare"]), intent, by_row
    )
    if outcome.fraction and by_row and not suspects.measures:
        cells = cells_by_row(queries, intent, outcome.fraction, suspects.fields)
        if len(suspects.fields) > sum(feature.is_named for feature in cells.features):
            raise AskBack(wording.say("drivers_cannot_relate", text=suspected))
        return _reply(queries, intent, outcome, cells, "rows")
    others = [
        inquiry.prepared(intent.model_copy(update={"measures": (measure,), "dated_by": None}))
        for measure in suspects.measures or unlinked_metrics(wording, intent)
    ]
    cells = cells_by_day(queries, intent, others, is_named=bool(suspects.measures))
    return _reply(queries, intent, outcome, cells, "days")


def _reply(queries: Queries, intent: Intent, outcome: Outcome, cells: Cells, unit: str) -> Answer:
    found, wording, name = fit(cells), queries.wording, outcome.name
    if unit == "rows" and outcome.fraction and not outcome.fraction.bottom:
        name = wording.say("drivers_per_row", name=name, table=wording.table(min(outcome.tables)))
    told = [driver.feature.name for driver in found.confirmed[:MOST_TOLD]]
    verdict = wording.say(
        "drivers_found" if told else "drivers_none", name=name, features=wording.listed(told)
    )
    lines = [
        finished(wording, verdict, setting(wording, intent, scope_of(wording, *cells.results))),
        *map(capitalised, findings(wording, outcome, found, unit)),
        score(wording, found, unit),
    ]
    if factors := [
        f for f in queries.definitions.metric(outcome.measure).factors if queries.view.metric(f)
    ]:
        product = wording.listed(wording.measure(Measure(metric=factor)) for factor in factors)
        wording.note("drivers_has_factors", name=outcome.name, factors=product)
    wording.note(f"drivers_method_{unit}")
    if unsure := [driver.feature.name for driver in found.drivers if not driver.holds]:
        wording.note("drivers_unsure", features=wording.listed(unsure))
    if cells.passed_over:
        wording.note("drivers_passed_over", features=wording.listed(cells.passed_over))
    wording.notices += assumptions(queries, intent, cells.evidence[0])
    return wording.answer(
        "\n".join(lines),
        evidence=cells.evidence,
        analysis=_document(found, unit),
        chart=_chart(wording, outcome, name, found),
        basis=basis_of(queries.scope, outcome.measure),
        steps=(
            *(wording.say("step_ran", record=each.audit_id) for each in cells.evidence),
            wording.say("drivers_step"),
        ),
    )


def _document(found: Fit, unit: str) -> dict[str, Any]:
    return {
        "kind": "drivers",
        "unit": unit,
        "held_out": found.held_out,
        "r_squared": found.explained,
        "drivers": [
            {
                "name": driver.feature.key,
                "importance": driver.importance,
                "share": found.share(driver),
                "levels": [level._asdict() for level in driver.levels],
            }
            for driver in found.confirmed
        ],
    }


def _chart(wording: Wording, outcome: Outcome, name: str, found: Fit) -> Spec | None:
    if not found.confirmed:
        return None
    verdicts = [wording.say("drivers_chart_holds"), wording.say("drivers_chart_unsure")]
    points = [
        {"feature": d.feature.name, "importance": d.importance, "verdict": verdicts[not d.holds]}
        for d in found.drivers
    ]
    labels = {"labelLimit": 420}
    encoding = {
        "y": {"field": "feature", "type": "nominal", "sort": None, "title": None, "axis": labels},
        "x": value_axis(
            "importance", wording.say("drivers_chart_axis", name=outcome.name), outcome.format
        ),
        "color": {"field": "verdict", "scale": {"domain": verdicts, "range": [BLUE, "#bbb"]}},
    }
    size = {"width": WIDTH - 200, "height": 10 + 24 * len(points)}
    spec = {**size, "data": {"values": points}, "mark": "bar", "encoding": encoding}
    return framed(capitalised(wording.say("drivers_chart", name=name)), spec)
