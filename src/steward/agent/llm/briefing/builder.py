"""Gathers the facts for one question, keeps those that fit, and traces where each came from."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from steward.agent.documents.shelf import passages_for
from steward.agent.llm.briefing import entries
from steward.agent.llm.briefing.entries import Entries
from steward.agent.llm.briefing.facts import (
    Fact,
    Need,
    Quote,
    as_text,
    fitted,
    line,
    sentence,
    tokens_in,
)
from steward.agent.llm.briefing.known import Known, recipes_like
from steward.agent.llm.briefing.live import DATES, LIVE, date_ranges, live_values
from steward.agent.llm.briefing.names import NAMES, names_in
from steward.agent.llm.briefing.thread import Thread
from steward.agent.llm.document_readings import shown
from steward.agent.llm.loop.calls import as_json
from steward.agent.memory.lessons import Memory
from steward.agent.parse.message import Message
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Tokens
from steward.agent.tasks.intent import Field, Intent, Measure
from steward.catalog.documents import document_id
from steward.catalog.model import Table
from steward.catalog.words import has_han, value_key

ALL_TABLES = 20  # up to so many are all listed, with no search
MAX_TABLES = 12
MAX_TABLES_FOUND = 5
MAX_EXAMPLES = 3
MAX_NOTES = 5
MAX_PASSAGES = 3
MAX_SAVED = 10
LONGEST_WORDS = 300
SCHEMA_SHARE = 0.7  # of the budget; the question's own facts get what is left
TOOL_SHARE = 0.25  # for each later look at the schema

TEAM, EXAMPLES = "Notes from the team", "Questions that were answered correctly"
EARLIER, VALUES = "Earlier results in this thread", "Values named in the question"
PASSAGES = "Passages from documents"
SAVED = "Saved work"
LISTED = "Tables that are listed above"
SECTIONS = (
    *(entries.ABOUT, entries.METRICS, entries.DIMENSIONS, entries.NAMED),
    *(LISTED, entries.TABLES, entries.JOINS),
    *(DATES, entries.TERMS, entries.CODE, entries.HINTS, PASSAGES, TEAM, EXAMPLES, SAVED),
    *(EARLIER, LIVE, NAMES, VALUES),
)
_IN_SQL_ONLY = "Steward adds this to a task itself. SQL has to say it."


def reference(field: Field) -> str:
    return f"{field.table}.{field.name}" if field.table else field.name


class Briefing:
    def __init__(self, parser: Parser, text: str, memories: Sequence[Memory], thread: Thread):
        self._parser, self._meanings = parser, parser.meanings
        queries = self._queries = parser.queries
        self._view = queries.view
        self._text, self._memories, self._thread = text, memories, thread
        self.tokens = Message(parser, text).tokens(search=True)
        self._shares = queries.scope.settings.model.share_rows
        self._budget = queries.scope.settings.search.context_tokens
        self._quotes: list[Quote] = []
        self._entries = Entries(queries, text, self._quotes)
        self._books = self._entries.cookbooks()
        self._known = Known(queries, text, memories)
        self._made: dict[str, str] = {}
        self._looked_up: list[str] = []
        self._listed: set[str] = set()  # the sources in the opening
        self._told_of: list[Table] = []
        self._ranges: dict[Measure, Fact] = {}
        self.dates: list[str] = []  # what the model is told of today and of the data's range
        self.has_passages = False

    def schema(self) -> str:
        """Returns the part that changes least from one question to the next."""
        if "schema" not in self._made:
            named = {term.name for token in self.tokens for term in token.terms}
            facts = [
                self.conventions(),
                *self._entries.metrics(named),
                *self._table_facts(self._tables, self._entries),
                *self._entries.dimensions(named),
                *self._entries.named_things(),
                *self._entries.overview(),
            ]
            kept = self._kept("schema", facts, self._budget * SCHEMA_SHARE)
            self._listed = {fact.source for fact in kept}
            # In a fixed order, so that a server can reuse its work on the prompt's opening.
            in_order = (entries.TABLES, entries.JOINS)
            kept.sort(key=lambda fact: fact.source if fact.section in in_order else "")
            self._made["schema"] = as_text(kept, SECTIONS)
        return self._made["schema"]

    def particulars(self) -> str:
        """Returns the part that is about this question."""
        if "question" not in self._made:
            room = self._budget - tokens_in(self.schema())
            tables = [table for table in self._tables if f"table:{table.name}" in self._listed]
            facts = [
                *self._dates(tables),
                *self._corrections(),
                *self._earlier(),
                *self._values(self.tokens),
                *names_in(self.tokens, self._meanings, {table.name for table in tables}),
                *self._guidance,
                *self._examples(),
                *self._passages(),
                *self._saved_work(),
                *self._live_values(tables),
                *(fact for table in tables for fact in self._entries.background(table)),
            ]
            kept = self._kept("question", facts, room)
            self.dates = [fact.text for fact in kept if fact.section == DATES]
            self.has_passages = any(fact.section == PASSAGES for fact in kept)
            self._made["question"] = as_text(kept, SECTIONS)
        return self._made["question"]

    def guidance(self) -> list[Fact]:
        """Returns the values that the words name, and what people have taught about them."""
        alike = self._known.alike if self._shares else ()
        notes = (
            fact
            for fact in self._guidance
            if not fact.source.startswith("memory:") or self._entries.speaks_of(fact.text)
        )
        return [
            *self._values(self.tokens),
            *self._corrections(),
            *notes,
            *map(self._example, alike),
        ]

    def texts(self) -> list[str]:
        """Returns all that the model has been told."""
        return [*self._made.values(), *self._looked_up]

    def look_up(self, words: str) -> str:
        """Returns the tables, values and terms that some more words lead to."""
        words = words[:LONGEST_WORDS]
        tokens = Message(self._parser, words).tokens()
        query, about = self._queries.protected(words), Entries(self._queries, words, self._quotes)
        names = self._view.finder.needed(query, MAX_TABLES_FOUND, self._homes(tokens))
        listed = [name for name in names if f"table:{name}" in self._listed]
        tables = self._entries.disclosed(name for name in names if name not in listed)
        facts = [
            *(Fact(LISTED, f"table:{name}", line(name), Need.ALWAYS) for name in listed),
            *self._values(tokens),
            *self._table_facts(tables, about),
            *about.terms(),
            *(fact for table in tables for fact in about.background(table)),
        ]
        text = as_text(self._kept("schema tool", facts, self._budget * TOOL_SHARE), SECTIONS)
        self._looked_up.append(text)
        return text

    def cite_values(self, text: str) -> None:
        """Cites the columns whose sample values are in a task that the model gave."""
        said = f" {value_key(text)} "
        for quote in self._quotes:
            if any(f" {value_key(value)} " in said for value in quote.values):
                self._queries.wording.cite(quote.table, quote.columns)

    def cite_names(self, text: str) -> None:
        """Cites whatever a model's words may give away of what it was told."""
        wording, said = self._queries.wording, f" {value_key(text)} "

        def says(*names: str) -> bool:
            keys = [value_key(name) for name in names]
            return any(key in said if has_han(key) else f" {key} " in said for key in keys)

        wording.cite_all(self._thread.sources)
        for quote in self._quotes:
            wording.cite(quote.table, quote.columns)
        for measure in self._ranges if any(map(str.isdecimal, text)) else ():
            wording.measure(measure)
        for metric in self._view.metrics():
            if says(metric.name, *metric.synonyms):
                wording.measure(Measure(metric=metric.name))
        for dimension in self._view.dimensions():
            if says(dimension.name, *dimension.synonyms):
                wording.field(Field(name=dimension.name))
        view = self._view
        reads = [read for e in view.entities() if says(e.name, *e.synonyms) for read in e.keys]
        reads += [read for e in view.events() if says(e.name, *e.synonyms) for read in e.reads]
        reads += [each.variant for each in view.experiments() if says(each.name)]
        for read in reads:
            wording.cite(read.table, [read.column])
        for table in self._told_of:
            columns = [c.name for c in table.columns if says(c.name, *c.synonyms)]
            if says(table.path[-1], *table.synonyms):
                wording.cite(table.name, columns)
            else:
                known = {name for names in wording.sources().values() for name in names}
                if unplaced := [name for name in columns if name not in known]:
                    wording.cite(table.name, unplaced)

    @cached_property
    def _tables(self) -> list[Table]:
        """The likeliest first."""
        queries, view, homes = self._queries, self._view, self._homes(self.tokens)
        known = [*homes, *self._known.tables, *sorted(view.in_thread)]
        known += [table for book in self._books for table in book.tables]
        near = [table for home in homes for table in view.reachable(home)]
        if len(every := view.table_names(ALL_TABLES + 1)) <= ALL_TABLES:
            return self._entries.disclosed([*known, *near, *every])
        found = view.finder.needed(queries.protected(self._text), MAX_TABLES, known)
        if not view.finder.was_semantic:
            queries.wording.note("keywords_only")
        certain = self._defined(self.tokens)
        names = dict.fromkeys([*certain, *found, *near]) or view.finder.foremost(MAX_TABLES)
        return self._entries.disclosed(list(names)[: MAX_TABLES + len(certain)])

    def _defined(self, tokens: Tokens) -> list[str]:
        """The tables of the metrics and dimensions that are named, and those on the way."""
        metrics = (measure for token in tokens for measure in self._meanings.metrics(token))
        starts = [
            table for measure in metrics for table in self._queries.definitions.tables(measure)
        ]
        fields = (f for token in tokens for _, f in self._meanings.fields(token) if not f.table)
        ends = list(map(self._queries.definitions.home, fields))
        routes = (r for start in starts for end in ends for r in self._view.routes(start, end)[:1])
        return [*starts, *(join.one for route in routes for join in route), *ends]

    def _homes(self, tokens: Tokens) -> list[str]:
        """A word that could mean several tables is left to the search."""
        homes, home_of = self._defined(tokens), self._queries.definitions.home
        for token in tokens:
            fields = [f for _, f in self._meanings.fields(token)] + [v.field for v in token.values]
            for tables in (set(self._meanings.tables(token)), set(map(home_of, fields))):
                homes += tables if len(tables) == 1 else ()
        return list(dict.fromkeys(homes))

    def _table_facts(self, tables: list[Table], about: Entries) -> Iterator[Fact]:
        self._told_of += [table for table in tables if table not in self._told_of]
        among = {table.name for table in self._told_of}
        for place, table in enumerate(tables):
            yield about.table(table, Need.HIGH if place else Need.ALWAYS)
            yield from about.joins([table], among)

    def _kept(self, part: str, facts: Sequence[Fact], budget: float) -> list[Fact]:
        queries, kept = self._queries, fitted(facts, int(budget))
        sources = list(dict.fromkeys(kept[at].source for at in sorted(kept)))
        cited = {table.name for table in self._told_of} | queries.wording.sources().keys()
        cited |= {quote.table for quote in self._quotes}
        documents = {name for name in cited if document_id(name) is not None}
        queries.tracer.add(
            "context",
            part,
            tables=sorted(cited - documents),
            documents=sorted(documents),
            recipes=[
                name for kind, _, name in (s.partition(":") for s in sources) if kind == "recipe"
            ],
            sources=sources,
            tokens=sum(tokens_in(fact.text) for fact in kept.values()),
            left_out=len(facts) - len(kept),
        )
        return [kept[at] for at in sorted(kept)]

    def conventions(self) -> Fact:
        conventions = self._view.conventions
        parts = [
            f"SQL is in the {self._view.dialect} dialect.",
            f"Weeks start on {conventions.week_start.title()}.",
            f"Times are in {conventions.timezone}.",
        ]
        if conventions.fiscal_year_start:
            parts.append(f"The fiscal year starts in month {conventions.fiscal_year_start}.")
        if default := self._view.default_metric():
            parts.append(
                f"A ranking or a split that names no figure and follows none uses {default.name};"
                " say so. Never use it in place of a word that you do not know."
            )
        return Fact(entries.ABOUT, "conventions", line(*parts), Need.ALWAYS)

    @cached_property
    def _named_measures(self) -> list[Measure]:
        return list(
            dict.fromkeys(m for token in self.tokens for m in self._meanings.metrics(token))
        )

    def _dates(self, tables: Sequence[Table]) -> Iterator[Fact]:
        today = self._queries.scope.today()
        yield Fact(DATES, "dates", line(f"Today is {today:%A}, {today}."), Need.ALWAYS)
        listed = (m.name for m in self._view.metrics() if f"metric:{m.name}" in self._listed)
        likeliest = chain(
            self._named_measures,
            (Measure(metric=name) for name in listed),
            (Measure(rows_of=table.name) for table in tables),
        )
        self._ranges = date_ranges(self._queries, likeliest)
        yield from self._ranges.values()

    def _corrections(self) -> Iterator[Fact]:
        """Yields what the asker has taught of the metrics that they name."""
        queries, wording = self._queries, self._queries.wording
        used, notices = list(queries.tracer.lessons_used), list(wording.notices)
        measures = queries.with_corrections(Intent(measures=tuple(self._named_measures))).measures
        queries.tracer.lessons_used, wording.notices = used, notices  # no answer rests on them yet
        for measure in measures:
            for condition in measure.filters:
                is_open = self._shares and not queries.definitions.is_personal(condition.field)
                told = wording.filter(condition) if is_open else wording.field(condition.field)
                text = line(f"{measure.metric} counts only rows where {told}.", _IN_SQL_ONLY)
                yield Fact(TEAM, f"correction:{measure.metric}", text, Need.ALWAYS)

    def _earlier(self) -> Iterator[Fact]:
        for result in self._thread.results:
            text = line(f"{result.name}({', '.join(result.columns)}):", result.question)
            yield Fact(EARLIER, f"thread:{result.name}", text, Need.HIGH)

    def _values(self, tokens: Tokens) -> Iterator[Fact]:
        definitions = self._queries.definitions
        for token in tokens.of_kind("value"):
            for value in (v for v in token.values if not definitions.is_personal(v.field)):
                dimension = definitions.dimension(value.field)
                self._queries.wording.field(value.field)  # cites it
                name = dimension.column or dimension.sql
                is_impersonal = self._queries.is_impersonal(str(value.values))
                stored = value.values if self._shares and is_impersonal else (token.text,)
                text = f"- {token.text!r}: {name} is {' or '.join(map(repr, stored))}"
                yield Fact(VALUES, f"value:{reference(value.field)}", text, Need.HIGH)

    @cached_property
    def _guidance(self) -> list[Fact]:
        """What people have written down that bears on the question."""
        notes = [memory for memory in reversed(self._memories) if memory.lesson.kind == "note"]
        notes.sort(key=lambda memory: not self._entries.speaks_of(memory.lesson.phrase))
        return [
            *self._entries.terms(),
            *(self._memory(TEAM, m, line(m.lesson.phrase)) for m in notes[:MAX_NOTES][::-1]),
            *(
                Fact(TEAM, f"cookbook:{book.name}", line(f"{book.name}:", book.background))
                for book in self._books
                if book.background
            ),
        ]

    def _examples(self) -> Iterator[Fact]:
        """Their SQL holds values."""
        return map(self._example, self._known.examples[:MAX_EXAMPLES] if self._shares else ())

    def _example(self, memory: Memory) -> Fact:
        text = f"{line(memory.lesson.phrase)}\n  {' '.join(memory.lesson.sql.split())}"
        return self._memory(EXAMPLES, memory, text)

    def _saved_work(self) -> Iterator[Fact]:
        """Yields what a task may name: recipes like the question, and the asker's own work."""
        stores, person = self._thread.stores, self._queries.access.subject
        if stores is None:
            return
        # A recipe's description may hold values.
        for recipe in (
            recipes_like(self._parser, self._text, stores.recipes) if self._shares else ()
        ):
            names = sentence(", ".join(recipe.spec.parameters), "Parameters:")
            text = line(f"The recipe {as_json(recipe.name)}:", recipe.spec.description, names)
            yield Fact(SAVED, f"recipe:{recipe.name}", text)
        # In a channel, the model must not be able to tell others what the asker has saved.
        is_private = not self._queries.scope.question.channel
        for dashboard in stores.dashboards.of(person)[-MAX_SAVED:]:
            if is_private or self._entries.says(dashboard.spec.name):
                text = line(f"Their dashboard {as_json(dashboard.spec.name)}")
                yield Fact(SAVED, f"dashboard:{dashboard.id}", text)
        for schedule in stores.schedules.every(person)[-MAX_SAVED:] if is_private else ():
            asked = as_json(schedule.spec.asked) if self._shares else ""
            text = line(f"Their {schedule.spec.kind} with the id {schedule.id}", asked)
            yield Fact(SAVED, f"schedule:{schedule.id}", text)

    def _passages(self) -> Iterator[Fact]:
        found = passages_for(self._queries, self._text, MAX_PASSAGES)
        for passage, text in zip(found, shown(found).split("\n"), strict=False):
            yield Fact(PASSAGES, f"passage:{passage.citation}", text, Need.HIGH)

    def _memory(self, section: str, memory: Memory, text: str) -> Fact:
        self._queries.wording.cite_all(memory.lesson.sources)
        return Fact(section, f"memory:{memory.id}", text, Need.HIGH)

    def _live_values(self, tables: Sequence[Table]) -> Iterator[Fact]:
        said = self._entries.says
        named = ((t, c) for t in tables for c in t.columns if said(c.name, *c.synonyms))
        yield from live_values(self._queries, named, self._quotes)
