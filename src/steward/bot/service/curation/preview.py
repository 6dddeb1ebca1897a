"""What an edit would change: today's figures, and the answers to the golden questions."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from steward.agent.evals.cases import Case, read_cases
from steward.agent.queries.compare import holds
from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.bot.service.curation.trial import Trial
from steward.bot.service.history import behind
from steward.bot.service.project import Project
from steward.bot.service.quality.clearance import Clearance
from steward.bot.service.quality.grading import Grader, Verdict
from steward.catalog.documents import documents_in
from steward.catalog.view import CatalogView
from steward.core.errors import ConfigError
from steward.policy.admin.catalog_edits import meaning_of, shape_of
from steward.policy.audience import may_post
from steward.policy.request import Refused

MAX_FIGURES = 8
MAX_GOLDEN_SECONDS = 30


class Figure(NamedTuple):
    name: str
    before: Answer | None  # None where the entry does not exist
    after: Answer | None


class Changed(NamedTuple):
    case: Case
    before: Answer
    after: Answer
    verdict: Verdict | None  # of the new answer, if the viewer may see what is expected


@dataclass
class Golden:
    """Counts only the questions whose answers the viewer may see."""

    changed: list[Changed] = field(default_factory=list)
    unchanged: int = 0
    is_cut_short: bool = False
    has_broken_file: bool = False


def figures(project: Project, trial: Trial, viewer: str) -> list[Figure]:
    """Asks as the viewer for what the edit defines, and then for what rests on that."""
    views = [
        CatalogView(access.catalog, access)
        for access in (each.policies.access(viewer) for each in (project, trial.project))
    ]
    found = []
    for name, query, exists in list(_queries(trial, views))[:MAX_FIGURES]:
        asked = Question("", viewer, "curation", viewer, rerun=True, trial=())
        before = project.analyst.run(asked, query) if exists[0] else None
        after = trial.ask(Question("", viewer, trial=()), query) if exists[1] else None
        found.append(Figure(name, before, after))
    return found


def golden_changes(project: Project, trial: Trial, viewer: str) -> Golden:
    """Asks each golden question as its person, without the edit and with it."""
    golden, cases = Golden(), []
    for path in sorted((project.root / "evals").glob("*.y*ml")):
        try:
            cases += read_cases(path)
        except ConfigError:  # its text may quote a question
            golden.has_broken_file = True
    clearance, deadline = Clearance(project, viewer), time.monotonic() + MAX_GOLDEN_SECONDS
    without, within = Grader(project, viewer), Grader(trial.project, viewer)
    for case in cases:
        if time.monotonic() > deadline:
            golden.is_cut_short = True
            break
        if not clearance.may_read(case.question, *case.after):
            continue
        if not _may_see(project, viewer, case, before := without.ask(case)[-1]):
            continue
        if not _may_see(trial.project, viewer, case, after := within.ask(case)[-1]):
            continue
        if is_same(before, after):
            golden.unchanged += 1
        else:
            golden.changed.append(Changed(case, before, after, _verdict(within, clearance, case)))
    return golden


def is_same(one: Answer, other: Answer) -> bool:
    ours, theirs = (answer.table.rows if answer.table else () for answer in (one, other))
    is_alike = holds(ours, theirs, ordered=False) and holds(theirs, ours, ordered=False)
    return one.status == other.status and is_alike


def _queries(trial: Trial, views: list[CatalogView]) -> Iterator[tuple[str, Query, list[bool]]]:
    """Yields a name, its query, and whether it can be asked before the edit and after."""
    after = trial.catalog
    before = after.earlier(after.version)
    reshaped = [
        name
        for name in after.changed("table")
        if (old := before.table(name)) and (new := after.table(name))
        if shape_of(old) != shape_of(new) and views[1].table(name)
    ]
    changed = sorted(after.changed("metric"), key=lambda name: _depth(views, name))
    for name in after.changed("dimension"):
        if any(exists := [view.dimension(name) is not None for view in views]):
            yield name, Query(groups=(Field(name=name),)), exists
    for name in reshaped:
        yield f"Rows of {name}", Query(measures=(Measure(rows_of=name),)), [True, True]
    redefined = {
        name
        for name in changed
        if not ((old_metric := before.metric(name)) and (new_metric := after.metric(name)))
        or meaning_of(old_metric) != meaning_of(new_metric)
    }
    resting = (
        m.name for m in views[1].metrics() if _rests_on(views[1], m.name, redefined, reshaped)
    )
    for name in dict.fromkeys((*changed, *resting)):
        exists = [bool((metric := view.metric(name)) and not metric.hidden) for view in views]
        if any(exists):
            yield name, Query(measures=(Measure(metric=name),)), exists


def _depth(views: list[CatalogView], name: str) -> int:
    """Returns how many metrics it is a variant of, so that an edited one comes before those."""
    return max((len(metric.needs) for view in views if (metric := view.metric(name))), default=0)


def _rests_on(view: CatalogView, name: str, metrics: set[str], tables: list[str]) -> bool:
    metric = view.metric(name)
    if metric is None:
        return False
    if name in metrics or any(
        t in tables for t in (metric.table, *(r.table for r in metric.reads))
    ):
        return True
    return any(_rests_on(view, part, metrics, tables) for part in (*metric.parts, *metric.needs))


def _may_see(project: Project, viewer: str, case: Case, answer: Answer) -> bool:
    """Whether the viewer sees all that the asker does of what is behind the answer."""
    try:
        theirs, own = project.policies.access(case.asker), project.policies.access(viewer)
    except Refused:
        return False
    sources = behind(answer.trace, theirs, answer.sources)
    if theirs.subject == own.subject:
        return True
    # An answer with no figure names no sources for what it looked up and did not find.
    is_accounted = bool(answer.evidence) or CatalogView(own.catalog, own).sees_everything()
    is_shared = not answer.personal and documents_in(sources) <= own.documents
    return is_accounted and is_shared and may_post(theirs, own, sources)


def _verdict(grader: Grader, clearance: Clearance, case: Case) -> Verdict | None:
    if case.sql is None:  # then it expects no figure in particular
        return None
    try:
        grade = grader.grade(case)
    except ConfigError:  # the case itself is broken, which `steward eval` reports
        return None
    return grade.verdict if clearance.sees_grade(grade) else None
