"""Answers "did the new version win?"."""

from dataclasses import replace
from typing import Any

from steward.agent.analyses.experiment.design import Design
from steward.agent.analyses.experiment.question import read_design
from steward.agent.analyses.experiment.readout import Readout, read_out
from steward.agent.analyses.experiment.statistics import Effect
from steward.agent.analyses.experiment.wording import MISMATCH, ReadoutText
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.analyses.series import phrases
from steward.agent.analyses.series.chart import BLUE
from steward.agent.analyses.series.question import basis_of
from steward.agent.present.chart import WIDTH, Spec, framed, value_axis
from steward.agent.present.notices import assumptions
from steward.agent.queries.access_scope import scope_of
from steward.agent.queries.queries import Queries
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.intent import Field
from steward.agent.wording.wording import Wording
from steward.catalog.model import ColumnRef


def answer(inquiry: Inquiry, request: str, parts: dict[str, str]) -> Answer | None:
    if phrases.is_ordinary(inquiry):
        return None
    with phrases.asking_as(inquiry.queries.wording.say("experiment_opening")):
        design = read_design(inquiry, is_explicit=request == "read")
    return _reply(inquiry, design, inquiry.text, []) if design else None


def follow_up(inquiry: Inquiry) -> Answer | None:
    """The question and its edits are read again, under the access of this moment."""
    if not (phrases.reads_as_edit(inquiry) and phrases.is_ordinary(inquiry)):
        return None
    state = inquiry.state
    question, edits = state["question"], [*state["edits"], inquiry.text]
    with phrases.asking_as(inquiry.queries.wording.say("experiment_opening"), keeps_places=False):
        design = read_design(replace(inquiry, text=question), True, edits, state["name"])
    return _reply(inquiry, design, question, edits) if design else None


def _reply(inquiry: Inquiry, design: Design, question: str, edits: list[str]) -> Answer:
    queries = inquiry.queries
    wording = queries.wording
    inquiry.state = {"question": question, "edits": edits, "name": design.name}
    root = inquiry.parser.meanings.root(design.unit) if design.unit else None
    root = Field(table=root.table, name=root.column) if isinstance(root, ColumnRef) else root
    found = read_out(queries, design, root)
    words = ReadoutText(wording, found)
    text = "\n".join(words.lines(scope_of(wording, found.result)))
    _note_caveats(queries, found, words)
    return wording.answer(
        text,
        evidence=(found.evidence,),
        analysis=_document(found),
        chart=_chart(wording, found, words),
        basis=basis_of(queries.scope, *(outcome.measure for outcome in design.outcomes)),
        steps=(
            wording.say("step_ran", record=found.evidence.audit_id),
            wording.say("experiment_step"),
        ),
    )


def _note_caveats(queries: Queries, found: Readout, words: ReadoutText) -> None:
    wording = queries.wording
    design = found.design
    if found.split_p_value < MISMATCH:
        wording.notices.insert(0, wording.say("experiment_mismatch_notice"))
    wording.note("experiment_assumes", name=wording.field(design.variant), unit=words.unit)
    if found.left_out:
        wording.note("experiment_left_out", count=f"{found.left_out:,}")
    if (tested := sum(effect.p_value is not None for effect in found.effects)) > 1:
        wording.note("experiment_corrected", count=tested)
    if design.intent.filters:
        wording.note("experiment_filtered")
    for place, outcome in enumerate(design.outcomes):
        if not any(effect.outcome == place for effect in found.effects):
            wording.note("experiment_no_value", name=outcome.name)
    defined = tuple(outcome.measure for outcome in design.outcomes if outcome.measure.metric)
    wording.notices += assumptions(
        queries, design.intent.model_copy(update={"measures": defined}), found.evidence
    )


def _document(found: Readout) -> dict[str, Any]:
    def entry(effect: Effect) -> dict[str, Any]:
        measure = found.design.outcomes[effect.outcome].measure
        is_tested = effect.p_value is not None
        return {
            "metric": measure.metric or (measure.of.name if measure.of else measure.rows_of),
            "variant": effect.variant,
            "control_value": effect.control.value,
            "value": effect.treated.value,
            "difference": effect.difference,
            "low": effect.difference - effect.margin if is_tested else None,
            "high": effect.difference + effect.margin if is_tested else None,
            "lift": effect.lift and effect.lift[0],
            "p_value": effect.p_value,
            "adjusted_p_value": effect.adjusted,
            "significant": effect.is_significant,
            "detectable": effect.detectable if is_tested else None,
        }

    return {
        "kind": "experiment",
        "control": found.control,
        "units": found.units,
        "sample_ratio": {
            "p_value": found.split_p_value,
            "mismatch": found.split_p_value < MISMATCH,
        },
        "effects": [entry(effect) for effect in found.effects],
    }


def _chart(wording: Wording, found: Readout, words: ReadoutText) -> Spec | None:
    """Relative changes, so that outcomes in different units share an axis."""
    verdicts = [
        wording.say(f"experiment_chart_{key}") for key in ("significant", "not_significant")
    ]
    points = [
        dict(zip(("lift", "low", "high"), effect.lift, strict=True))
        | {
            "label": f"{effect.variant}: {words.name(found.design.outcomes[effect.outcome])}",
            "verdict": verdicts[not effect.is_significant],
        }
        for effect in found.effects
        if effect.lift
    ]
    if not points:
        return None
    axis = wording.say("experiment_chart_axis", control=found.control)
    shared = {
        "y": {
            "field": "label",
            "type": "nominal",
            "sort": None,
            "title": None,
            "axis": {"labelLimit": 260},
        },
        "color": {"field": "verdict", "scale": {"domain": verdicts, "range": [BLUE, "#999"]}},
    }
    ends = {"x": value_axis("low", axis, "percent"), "x2": {"field": "high"}}
    layers = [
        {"mark": {"type": "rule", "strokeDash": [4, 3]}, "encoding": {"x": {"datum": 0}}},
        {"mark": {"type": "rule", "strokeWidth": 3}, "encoding": shared | ends},
        {
            "mark": {"type": "circle", "size": 110, "opacity": 1},
            "encoding": shared | {"x": value_axis("lift", axis, "percent")},
        },
    ]
    size = {"width": WIDTH - 100, "height": 20 + 34 * len(points)}
    spec = {**size, "data": {"values": points}, "layer": [*layers[1:], layers[0]]}
    return framed(wording.say("experiment_chart"), spec)
