"""What an investigation will do, and how a person changes that."""

import re
from typing import Literal, get_args

from pydantic import BaseModel

from steward.agent.analyses.attribution.dimensions import dimensions_for, usable
from steward.agent.analyses.attribution.phrases import Direction, is_blank
from steward.agent.analyses.attribution.question import read_intent, with_windows
from steward.agent.analyses.attribution.shapes import shape_of
from steward.agent.analyses.attribution.windows import Windows
from steward.agent.analyses.dispatch import requests_in
from steward.agent.analyses.inquiry import Inquiry
from steward.agent.compile.clock import own_time
from steward.agent.compile.compilation import Compilation
from steward.agent.present.sentence import setting
from steward.agent.queries.queries import Queries
from steward.agent.tasks.asking import AskBack, NotUnderstood
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.agent.wording.wording import Wording
from steward.catalog.model import Metric

Step = Literal["data", "season", "factors", "segments", "timing", "related"]
MAX_RELATED = 6
_STEP_EDIT = re.compile(
    r"(?:(?P<skip>skip|drop|remove|without|跳过|去掉|删除|不要)|add|restore|keep|加上|恢复)"
    r" ?(?:steps?|第)? ?(?P<numbers>[\d一二三四五六](?:[\d一二三四五六 ,、和第步]|and)*)",
    re.IGNORECASE,
)
_NAME_EDIT = re.compile(
    r"(?:(?P<skip>skip|drop|remove|without|跳过|去掉|删除|不看)"
    r"|add|also(?: check| look at)?|加上|再看)"
    r"\s*(?P<names>.+)",
    re.IGNORECASE,
)


class Plan(BaseModel):
    intent: Intent  # before memory applies; its groups are the dimensions to search
    direction: Direction
    related: tuple[Measure, ...]
    skipped: tuple[Step, ...] = ()

    def offered(self, queries: Queries) -> list[Step]:
        """Those that apply. Their numbers stay put when one is skipped."""
        metric, windows = (
            queries.definitions.metric(self.intent.measures[0]),
            Windows.of(self.intent),
        )
        applies: dict[Step, object] = {
            "season": (windows.current.start - windows.previous.start).days < 364,
            "factors": metric.factors or shape_of(queries.definitions, metric).kind == "ratio",
            "segments": self.intent.groups,
            "related": self.related,
        }
        return [step for step in get_args(Step) if applies.get(step, True)]

    def steps(self, queries: Queries) -> list[Step]:
        return [step for step in self.offered(queries) if step not in self.skipped]


def first_plan(wording: Wording, intent: Intent, direction: Direction) -> Plan:
    groups = tuple(dimensions_for(wording, intent).values())
    related = tuple(comparable(wording, intent)[:MAX_RELATED])
    intent = intent.model_copy(update={"groups": groups})
    return Plan(intent=intent, direction=direction, related=related)


def comparable(wording: Wording, intent: Intent) -> list[Measure]:
    """The other dated metrics that the question's conditions can limit."""
    definitions, own = wording.definitions, wording.definitions.metric(intent.measures[0])
    fields = [condition.field for condition in intent.filters]
    measures = [
        Measure(metric=metric.name)
        for metric in wording.view.metrics()
        if metric.name not in (own.name, *own.factors)
    ]
    # Those that have nothing to do with it by definition can say the most.
    measures.sort(key=lambda other: share_parts(own, definitions.metric(other)))
    return [
        measure
        for measure in measures
        if all(
            own_time(Compilation(wording), part)
            and all(definitions.reaches(part.table or "", field) for field in fields)
            for part in definitions.aggregates(measure)
        )
    ]


def share_parts(one: Metric, other: Metric) -> bool:
    """The catalog builds both from a common metric, so they move together by arithmetic."""
    first, second = ({each.name, *each.parts, *each.factors} for each in (one, other))
    return bool(first & second)


def subject_of(wording: Wording, plan: Plan) -> str:
    return wording.say(
        "deep_subject",
        name=wording.measure(plan.intent.measures[0]),
        setting=wording.say("pause").join(setting(wording, plan.intent)),
        before=wording.period(Windows.of(plan.intent).previous.period),
    )


def step_lines(queries: Queries, plan: Plan) -> list[str]:
    wording, lines = queries.wording, []
    parts = {
        "dimensions": wording.listed(map(wording.field, plan.intent.groups)),
        "metrics": wording.listed(map(wording.measure, plan.related)),
    }
    for number, step in enumerate(plan.offered(queries), 1):
        text = wording.say(f"deep_step_{step}", **parts)
        lines.append(
            f"{number}. {wording.say('deep_skipped', step=text) if step in plan.skipped else text}"
        )
    return lines


def announce(queries: Queries, plan: Plan, step: Step) -> None:
    if queries.scope.question.progress:
        offered, doing = plan.offered(queries), queries.wording.say(f"deep_doing_{step}")
        place = {"number": offered.index(step) + 1, "count": len(offered)}
        queries.scope.question.progress(queries.wording.say("deep_progress", doing=doing, **place))


def edited(inquiry: Inquiry, plan: Plan, text: str) -> Plan | None:
    """None if the text is no edit, and so begins something else."""
    if edit := _STEP_EDIT.fullmatch(text):
        return _with_steps(inquiry.queries, plan, edit["numbers"], bool(edit["skip"]))
    edit = _NAME_EDIT.fullmatch(text)
    if edit and (changed := _with_names(inquiry, plan, edit["names"], bool(edit["skip"]))):
        return changed
    if any(requests_in(text)):
        return None
    try:
        inquiry.parser.intent(text, inquiry.last)
        if not inquiry.queries.is_follow_up or is_blank(inquiry, text):
            return None
        intent = read_intent(inquiry, text)
    except NotUnderstood:
        return None
    groups = intent.groups or tuple(
        usable(inquiry.queries.wording, intent, list(plan.intent.groups))
    )
    intent = with_windows(inquiry.queries.wording, intent.model_copy(update={"groups": groups}))
    possible = comparable(inquiry.queries.wording, intent)
    related = tuple(each for each in plan.related if each in possible)
    return plan.model_copy(update={"intent": intent, "related": related})


def _with_steps(queries: Queries, plan: Plan, numbers: str, skip: bool) -> Plan:
    offered = plan.offered(queries)
    digits = re.findall(r"\d+", numbers.translate(str.maketrans("一二三四五六", "123456")))
    if any(not 1 + skip <= int(digit) <= len(offered) for digit in digits):
        raise AskBack(queries.wording.say("deep_no_such_step", last=len(offered)))
    named = {offered[int(digit) - 1] for digit in digits}
    skipped = set(plan.skipped) | named if skip else set(plan.skipped) - named
    return plan.model_copy(update={"skipped": tuple(sorted(skipped))})


def _with_names(inquiry: Inquiry, plan: Plan, names: str, skip: bool) -> Plan | None:
    """Dimensions to search, or metrics to check."""
    parser, definitions = inquiry.parser, inquiry.queries.definitions
    tokens = parser.tokens(names, search=False)
    if not all(t.kind == "name" or t.has("filler", "and", "by") for t in tokens):
        return None
    groups, related = list(plan.intent.groups), list(plan.related)
    bare = Intent(measures=plan.intent.measures)
    for token in tokens.of_kind("name"):
        if metric := next((term.name for term in token.terms if term.kind == "metric"), None):
            related = [each for each in related if each.metric != metric]
            related += [] if skip else [Measure(metric=metric)]
            continue
        fields: tuple[Field, ...] = parser.intent(f"by {token.text}", bare).groups
        groups = [old for old in groups if not any(definitions.same(old, f) for f in fields)]
        groups += [] if skip else fields
    intent = plan.intent.model_copy(update={"groups": tuple(groups)})
    return plan.model_copy(update={"intent": intent, "related": tuple(related)})
