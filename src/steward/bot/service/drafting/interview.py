"""A draft from its first question to its last. It has no state but the catalog and its keeper."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple

from steward.agent.tasks.answer import Answer, Question
from steward.agent.tasks.intent import Field, Measure
from steward.agent.tasks.query import Query
from steward.audit.entry import Entry
from steward.bot.service.curation import Curator
from steward.bot.service.drafting.choices import open_words
from steward.bot.service.drafting.counts import counts
from steward.bot.service.drafting.document import combined
from steward.bot.service.drafting.editing import added, decided, new_join, other_words, words_in
from steward.bot.service.drafting.golden import golden_candidates
from steward.bot.service.drafting.history import from_history
from steward.bot.service.drafting.keeping import Case, Keeper, golden_questions
from steward.bot.service.drafting.model import from_model, overview_step
from steward.bot.service.drafting.money import amounts
from steward.bot.service.drafting.naming import dimensions, synonyms, unnamed
from steward.bot.service.drafting.proposal import Proposal, definition_of, settled, with_own_words
from steward.bot.service.drafting.questions import answers, questions
from steward.bot.service.drafting.ratios import ratios
from steward.bot.service.drafting.replies import NotAReply, Reply
from steward.bot.service.drafting.steps import Item, Step
from steward.bot.service.drafting.things import Ground, Thing
from steward.bot.service.drafting.vocabulary import is_one_of
from steward.bot.service.project import Project
from steward.catalog.findings import Entries
from steward.catalog.merge import GENERATED_FILE, GENERATED_JSON
from steward.catalog.model import Metric
from steward.catalog.words import spoken
from steward.core.errors import ConfigError
from steward.core.model import BadModelReply, ModelUnavailable

MAX_PROPOSALS = 60  # in one batch

Source = Callable[[Thing], Iterable[Proposal]]
Ask = Callable[[str | Query], Answer]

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
            raise NotAReply("Only a question can be left open. Keep a proposal, or drop it.")
        written: list[Proposal] = []
        cases: list[Case] = []
        with self._ground() as (ground, _):
            if step.kind == "proposals":
                entries, written = decided(ground, step, reply)
            elif step.kind == "choice":
                entries = _chosen(step, reply)
            elif any(isinstance(change.subject, int) for change in reply.changes):
                raise NotAReply("Only a proposal can be changed.")
            elif step.kind == "overview":
                entries = (
                    {} if reply.conventions else settled(step.items[0].table, "overview", False)
                )
            elif step.kind == "findings":
                entries = answers(ground, step, reply)
            else:
                entries, cases = _kept_cases(step, reply)
        entries = combined(entries, dict(reply.conventions))
        if reply.additions:  # these may rest on what the same reply settles
            with self._ground(entries) as (ground, _):
                written += (own := added(ground, reply))
                entries = combined(entries, *(proposal.entries() for proposal in own))
        for change in (each for each in reply.changes if isinstance(each.subject, str)):
            with self._ground(entries) as (ground, _):
                added_by = new_join if change.kind == "joins" else other_words
                entries = combined(entries, added_by(ground, change))
        with self._ground(entries) as (ground, ask):
            changed = [_item(ground, ask, proposal) for proposal in written if proposal.entry]
        for item in (item for item in changed if not item.sql):
            raise NotAReply(f"{item.title} gives no figure: {item.figure}")
        self._keeper.keep(entries, cases)
        return Outcome(_summary(step, reply), changed)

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
                return [item for each in proposals if (item := _item(ground, ask, each)).sql]
        except ConfigError:
            half = len(proposals) // 2
            return self._tried(proposals[:half]) + self._tried(proposals[half:]) if half else []

    def _golden(self, ground: Ground, ask: Ask) -> Step:
        known = golden_questions(self._project) | {c["question"] for c in self._keeper.cases}
        today, items = ground.queries.scope.today(), []
        for table, metric, text in golden_candidates(ground, known):
            answer = ask(text)
            if answer.status == "answered" and answer.evidence and answer.evidence[0].rows:
                case: Case = {"question": text, "as": self._who.subject, "today": today.isoformat()}
                case |= {"sql": answer.evidence[0].sql, "within_access": True}
                id, sql = f"golden:{metric}", answer.evidence[0].sql
                items.append(Item(table, id, text, answer.text, sql=sql, case=case))
        return Step("golden", "Golden questions", tuple(items))

    @contextmanager
    def _ground(self, *entries: Entries) -> Iterator[tuple[Ground, Ask]]:
        """Yields the catalog with all that is kept and these entries, and a way to ask it."""
        who, store, unsaved = self._who, self._project.catalogs, self._keeper.pending
        unsaved = combined(unsaved, *entries)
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


def _item(ground: Ground, ask: Ask, proposal: Proposal) -> Item:
    """Returns it with its figure. It has no SQL if it gave none."""
    query = Query(measures=(Measure(rows_of=proposal.table),))
    if proposal.section == "metrics":
        query = Query(measures=(Measure(metric=proposal.name),))
    elif proposal.section == "dimensions":
        query = query.model_copy(update={"groups": (Field(name=proposal.name),)})
    elif proposal.section == "columns":
        field = Field(table=proposal.table, name=proposal.column)
        query = Query(measures=(Measure(function="count", of=field),))
    answer, is_named = ask(query), proposal.section in ("metrics", "dimensions")
    return Item(
        proposal.table,
        proposal.id,
        title=spoken(proposal.name) if is_named else proposal.name,
        figure=answer.text,
        definition=definition_of(proposal.entry),
        words=proposal.words[1:] if is_named else proposal.words,
        note=proposal.note,
        sql=answer.evidence[0].sql if answer.status == "answered" and answer.evidence else "",
        subject=proposal,
    )


def _choice(ask: Ask, words: list[str], metrics: list[Metric]) -> Step:
    items = []
    for metric in metrics:
        answer = ask(Query(measures=(Measure(metric=metric.name),)))
        sql = answer.evidence[0].sql if answer.evidence else ""
        id, note = f"means:{words[0]}", metric.description
        items.append(Item(metric.table or "", id, metric.name, answer.text, note=note, sql=sql))
    title = f"Which figure do people mean by “{words[0]}”? It also gets: {', '.join(words[1:])}."
    return Step("choice", title, tuple(items), tuple(words))


def _chosen(step: Step, reply: Reply) -> Entries:
    if len(reply.kept) > 1 or any(change.kind != "also_called" for change in reply.changes):
        raise NotAReply("A word means one figure. Reply with one number, or none.")
    numbered = [(c.subject, words_in(c.text)) for c in reply.changes if isinstance(c.subject, int)]
    given = [word for _, words in numbered for word in words]
    numbered += (
        (n, [word for word in step.words if not is_one_of(word, given)]) for n in reply.kept
    )
    parts = [{"metrics": {step.items[n - 1].title: {"synonyms": words}}} for n, words in numbered]
    first = step.items[0]
    return combined(*parts, {} if reply.kept else settled(first.table, first.id, False))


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
        return f"“{step.words[0]}” means {meant[0]}." if meant else "The word is left out."
    return f"{kept} kept, {others} dropped." if step.items else "Added."
