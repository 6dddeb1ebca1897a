"""A draft from its first question to its last. It has no state but the catalog and its keeper."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import islice
from typing import NamedTuple

from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.intent import Measure
from steward.agent.tasks.query import Query
from steward.audit.entry import Entry
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.choices import open_words
from steward.bot.service.drafting.counts import counts
from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.editing import apply_new_rules, change_saved, decided, edit_saved
from steward.bot.service.drafting.forks import chosen_ways, which_ways
from steward.bot.service.drafting.golden import golden_candidates
from steward.bot.service.drafting.history import from_history
from steward.bot.service.drafting.keeping import (
    Case,
    Keeper,
    drafted,
    golden_questions,
    without_idle_removals,
)
from steward.bot.service.drafting.model import from_model, overview_step
from steward.bot.service.drafting.money import amounts
from steward.bot.service.drafting.naming import dimensions, synonyms, unnamed
from steward.bot.service.drafting.proposal import Proposal, settled, with_own_words
from steward.bot.service.drafting.questions import answers, questions
from steward.bot.service.drafting.ratios import ratios
from steward.bot.service.drafting.replies import Change, Reply, meant_by_name, words_in
from steward.bot.service.drafting.saved import Saved
from steward.bot.service.drafting.showing import Ask, shown_item, shown_said
from steward.bot.service.drafting.steps import Fork, Item, Said, Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.bot.service.drafting.ways import as_join
from steward.bot.service.drafting.words import conventions_said, said_of_catalog
from steward.bot.service.project import Project
from steward.catalog.edits import Collision, StillNeeded
from steward.catalog.findings import Entries
from steward.catalog.merge import GENERATED_FILE, GENERATED_JSON
from steward.catalog.model import Metric
from steward.core.errors import ConfigError
from steward.core.model import BadModelReply, ModelUnavailable

MAX_PROPOSALS = 60  # in one batch

Source = Callable[[Thing], Iterable[Proposal]]

# In order, since a later batch builds on what was kept of an earlier one.
_BATCHES: dict[str, tuple[Source, ...]] = {
    "Amounts and levels": (amounts,),
    "Counts": (counts,),
    "Averages, rates and lengths of time": (ratios,),
    "Dimensions and other words": (synonyms, dimensions),
}


class Outcome(NamedTuple):
    summary: str
    changed: list[Item]  # what the steward wrote themselves, with its figure


class Interview:
    def __init__(
        self, project: Project, who: Entry, curator: Curator, keeper: Keeper, tables: Sequence[str]
    ) -> None:
        """With `tables`, it is about those alone."""
        self._project, self._who, self._curator, self._keeper = project, who, curator, keeper
        self._tables = tables
        self.warnings: list[str] = []

    def step(self) -> Step:
        """Returns what is to be asked next."""
        with self._ground() as (ground, ask):
            step = next(filter(lambda each: each.items, self._steps(ground, ask)), None)
            return step or Step("done", "There is nothing left to ask or to propose.")

    def reply(self, step: Step, reply: Reply) -> Outcome:
        """Keeps all that the reply decides, or raises `ConfigError` and keeps nothing."""
        if reply.unsure and step.kind != "findings":
            reply.mistakes.append("Only a question can be left open. Keep a proposal, or drop it.")
        changes = [each for each in reply.changes if isinstance(each.subject, str)]
        cases: list[Case] = []
        shown: list[Item] = []
        with self._ground() as (first, _):
            saved = Saved(first, drafted(self._project, self._keeper.pending))
            # These free a name, which the rest of the reply may use.
            changes = [c for c in changes if c.kind != "drop" or not change_saved(first, saved, c)]
            if step.kind == "proposals":
                entries, shown = decided(first, step, reply, saved)
            elif step.kind == "choice":
                item, changes = step.items[0], [*_chosen(step, reply), *changes]
                entries = {} if reply.kept else settled(item.table, item.id, False)
            else:
                entries, cases = _answered(first, step, reply)
            entries = combined(entries, dict(reply.conventions))
            said: list[Said] = []
            changes = [as_join(first, change) or change for change in changes]
            joins = [change for change in changes if change.kind == "joins"]
            entries = self._with_said(entries, joins, reply, said)
            changes = [change for change in changes if change not in joins]
            has_new_rules = saved.aggregates() and (joins or step.kind == "findings")
            if changes or reply.additions or has_new_rules:  # these rest on what the reply settles
                with self._ground(entries) as (ground, _):
                    apply_new_rules(first, ground, saved)
                    changes = edit_saved(ground, saved, changes, reply)
            named = saved.entries()
        try:
            with self._ground(named, entries):
                entries = self._with_said(combined(named, entries), changes, reply, said)
        except ConfigError as error:
            reply.mistakes += self._each_mistake(entries, saved.written) or [str(error)]
            self._with_said(entries, [c for c in changes if "." in str(c.subject)], reply, [])
            reply.check()
        with self._ground(entries) as (ground, ask):
            written = [shown_item(ground, ask, each, is_written=True) for each in saved.written]
            reply.mistakes += (
                f"{i.title} gives no figure: {i.figure}" for i in written if not i.sql
            )
            for each in said:
                with reply.noting():
                    shown.append(shown_said(ground, ask, each))
            shown += conventions_said(ground, reply.conventions)
            if named or said:  # a golden question has to have the figure as this reply leaves it
                asked = ((case, ask(case["question"])) for case in cases)
                cases = [c | {"sql": a.evidence[0].sql} for c, a in asked if _is_telling(a)]
        reply.check()
        self._keeper.keep(entries, cases)
        return Outcome(_summary(step, reply), [*written, *shown])

    def _with_said(
        self, entries: Entries, changes: Sequence[Change], reply: Reply, said: list[Said]
    ) -> Entries:
        """Returns the entries with each change that fits, and adds those to `said`."""
        with ExitStack() as stack:
            ground = stack.enter_context(self._ground(entries))[0] if changes else None
            for change in changes:
                with reply.noting():
                    assert ground
                    found = said_of_catalog(ground, change)
                    ground = stack.enter_context(self._ground(entries, found.entries))[0]
                    entries = combined(entries, found.entries)
                    said.append(found)
        return entries

    def _each_mistake(self, entries: Entries, written: Sequence[Proposal]) -> list[str]:
        """Tries each aggregate by itself, since the catalog stops at its first mistake."""
        found = []
        for each in (each for each in written if "table" in each.entry):
            try:
                with self._ground(entries, {each.section: {each.name: each.entry}}):
                    pass
            except (Collision, StillNeeded):
                continue
            except ConfigError as error:
                found.append(str(error))
        return found

    def _steps(self, ground: Ground, ask: Ask) -> Iterator[Step]:
        if self._project.settings.model.name:
            yield from overview_step(ground)
        yield from filter(None, [questions(ground)])
        blanks = tuple(
            Item(each.table, each.id, each.table, note=each.note, subject=each)
            for each in unnamed(list(ground.things.values()))
        )
        title = (
            "What do people call these tables? Reply as in: 1 is called orders, sales orders; 2…"
        )
        yield Step("proposals", title, blanks)
        # What the steward described takes its names before any rule does.
        is_described = bool(ground.view.conventions.overview)
        if is_described:
            yield self._from_model(ground)
        things = [thing for thing in ground.things.values() if thing.has_figures]
        batches = {
            title: [each for source in sources for thing in things for each in source(thing)]
            for title, sources in _BATCHES.items()
        }
        offered = with_own_words(ground, [each for batch in batches.values() for each in batch])
        for title, batch in batches.items():
            ids = {(each.table, each.id) for each in batch}
            yield self._batch(title, [each for each in offered if (each.table, each.id) in ids])
            for words, metrics in open_words(ground) if amounts in _BATCHES[title] else ():
                yield _choice(ask, words, metrics)
        yield which_ways(ground)
        found = [each for thing in things for each in from_history(thing)]
        yield self._batch("From past queries", with_own_words(ground, found))
        if not is_described:
            yield self._from_model(ground)
        yield self._golden(ground, ask)

    def _from_model(self, ground: Ground) -> Step:
        try:
            found = from_model(self._project, ground)
        except (ModelUnavailable, BadModelReply) as error:
            self.warnings.append(
                f"The model proposed nothing, and is asked again tomorrow: {error}"
            )
            found = []
        return self._batch("From the model", with_own_words(ground, found))

    def _batch(self, title: str, proposals: Sequence[Proposal]) -> Step:
        return Step("proposals", title, tuple(self._tried(proposals)[:MAX_PROPOSALS]))

    def _tried(self, proposals: Sequence[Proposal]) -> list[Item]:
        """Returns those that fit the catalog and give the person a figure."""
        if not proposals:
            return []
        try:
            with self._ground(*(each.entries() for each in proposals)) as (ground, ask):
                return [item for each in proposals if (item := shown_item(ground, ask, each)).sql]
        except ConfigError:
            half = len(proposals) // 2
            return self._tried(proposals[:half]) + self._tried(proposals[half:]) if half else []

    def _golden(self, ground: Ground, ask: Ask) -> Step:
        known = golden_questions(self._project) | {c["question"] for c in self._keeper.cases}
        today, items = ground.queries.scope.today(), []
        for table, metric, texts in golden_candidates(ground, known):
            asked = ((text, ask(text)) for text in texts)
            for text, answer in islice(((t, a) for t, a in asked if _is_telling(a)), 1):
                case: Case = {"question": text, "as": self._who.subject, "today": today.isoformat()}
                case |= {"sql": answer.evidence[0].sql, "within_access": True}
                id, sql = f"golden:{metric}", answer.evidence[0].sql
                items.append(Item(table, id, text, answer.text, sql=sql, case=case))
        return Step("golden", "Golden questions", tuple(items))

    @contextmanager
    def _ground(self, *entries: Entries) -> Iterator[tuple[Ground, Ask]]:
        """Yields the catalog with all that is kept and these entries, and a way to ask it."""
        who, store, unsaved = self._who, self._project.catalogs, self._keeper.pending
        unsaved = without_idle_removals(self._project, combined(unsaved, *entries))
        with self._curator.try_out(unsaved) if unsaved else nullcontext() as trial:
            analyst = (trial.project if trial else self._project).analyst

            def question(text: str = "") -> Question:
                # Nobody's own corrections may move a figure that everyone is to get.
                return Question(text, who.subject, "curation", who.operator, rerun=True, trial=())

            def ask(asked: str | Query) -> Answer:
                if isinstance(asked, Query):
                    return analyst.run(question(), asked)
                return analyst.answer(question(asked))

            version = store.current().version
            files = (GENERATED_FILE, GENERATED_JSON)
            scouted = (entry for file in files for entry in store.written(version, file))
            yield Ground(analyst.parser_for(question()).queries, scouted, self._tables), ask


def _answered(ground: Ground, step: Step, reply: Reply) -> tuple[Entries, list[Case]]:
    if step.items and isinstance(step.items[0].subject, Fork):
        return chosen_ways(step, reply), []
    if any(isinstance(change.subject, int) for change in reply.changes):
        reply.mistakes.append("Only a proposal is changed by its number. Use a name.")
    if step.kind == "overview":
        return {} if reply.conventions else settled(step.items[0].table, "overview", False), []
    return (
        (answers(ground, step, reply), []) if step.kind == "findings" else _kept_cases(step, reply)
    )


def _is_telling(answer: Answer) -> bool:
    """Whether it has figures, and for more than an empty group."""
    rows = answer.evidence[0].rows if answer.status == "answered" and answer.evidence else ()
    return any(row[-1] and row[0] is not None for row in rows)


def _choice(ask: Ask, words: list[str], metrics: list[Metric]) -> Step:
    items = []
    for metric in metrics:
        answer = ask(Query(measures=(Measure(metric=metric.name),)))
        sql = answer.evidence[0].sql if answer.evidence else ""
        id, note = f"means:{words[0]}", metric.description
        items.append(Item(metric.table or "", id, metric.name, answer.text, note=note, sql=sql))
    title = f"Which figure do people mean by “{words[0]}”? It also gets: {', '.join(words[1:])}."
    return Step("choice", title, tuple(items), tuple(words))


def _chosen(step: Step, reply: Reply) -> list[Change]:
    """Returns the choice as changes by name. A word that the reply gives elsewhere is left out."""
    if len(reply.kept) > 1:
        reply.mistakes.append("A word means one figure. Reply with one number, or none.")
    texts = [c.text for c in reply.changes if c.kind in ("called", "also_called")]
    texts += (keys["words"] for keys in reply.additions)
    given = [word for text in texts for word in words_in(text)]
    words = ", ".join(word for word in step.words if not is_one_of(word, given))
    changes = [Change(number, "also_called", words) for number in reply.kept if words]
    named = (
        [Change(name, "also_called", words)]
        if (name := meant_by_name(step, reply)) and words
        else []
    )
    return named + [
        change._replace(subject=step.items[change.subject - 1].title)
        for change in (*changes, *reply.changes)
        if isinstance(change.subject, int)
    ]


def _kept_cases(step: Step, reply: Reply) -> tuple[Entries, list[Case]]:
    items = dict(enumerate(step.items, start=1))
    dropped = (settled(i.table, i.id, False) for n, i in items.items() if n not in reply.kept)
    return combined(*dropped), [items[number].case for number in sorted(reply.kept)]


def _summary(step: Step, reply: Reply) -> str:
    kept, unsure = len(reply.kept), len(reply.unsure)
    others = len(step.items) - kept - unsure
    if step.kind == "findings":
        return f"{kept} yes, {others} no{f', {unsure} left open' if unsure else ''}."
    if step.kind == "overview":
        return "It is the catalog's overview." if reply.conventions else "No overview."
    if step.kind == "choice":
        meant = [step.items[number - 1].title for number in reply.kept]
        meant += filter(None, [meant_by_name(step, reply)])
        return f"“{step.words[0]}” means {meant[0]}." if meant else "The word is left out."
    return f"{kept} kept, {others} dropped." if step.items else "Done."
