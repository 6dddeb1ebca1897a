"""Gathers the facts for one question, keeps those that fit, and traces where each came from."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from steward.agent.documents.shelf import passages_for
from steward.agent.llm.briefing import entries
from steward.agent.llm.briefing.entries import Entries
from steward.agent.llm.briefing.facts import Fact, Need, as_text, fitted, line, tokens_in
from steward.agent.llm.briefing.known import Known, recipes_like
from steward.agent.llm.briefing.live import LIVE, live_dates, live_values
from steward.agent.llm.briefing.names import NAMES, names_in
from steward.agent.llm.document_readings import shown
from steward.agent.memory.lessons import Memory
from steward.agent.parse.parser import Parser
from steward.agent.parse.tokens import Tokens
from steward.agent.review.demands import Demands, told
from steward.agent.review.window import whole_years
from steward.agent.tasks.intent import Field, Period
from steward.agent.tasks.periods import DAY
from steward.agent.tasks.thread import Earlier
from steward.catalog.documents import document_id
from steward.catalog.model import Table

ALL_TABLES = 20  # up to so many are all listed, with no search
MAX_TABLES = 12
MAX_TABLES_FOUND = 5
MAX_EXAMPLES = 3
MAX_NOTES = 5
MAX_PASSAGES = 3
SCHEMA_SHARE = 0.7  # of the budget; the question's own facts get what is left
TOOL_SHARE = 0.25  # for each later look at the schema

DATES, TEAM, EXAMPLES = "Dates", "Notes from the team", "Questions that were answered correctly"
EARLIER, VALUES = "Earlier results in this thread", "Values named in the question"
PASSAGES = "Passages from documents"
RECIPES = "Saved recipes"
LISTED = "Tables that are listed above"
SECTIONS = (
    *(entries.ABOUT, entries.METRICS, entries.DIMENSIONS, LISTED, entries.TABLES, entries.JOINS),
    *(DATES, entries.TERMS, entries.CODE, entries.HINTS, PASSAGES, TEAM, EXAMPLES, RECIPES),
    *(EARLIER, LIVE, NAMES, VALUES),
)


def reference(field: Field) -> str:
    return f"{field.table}.{field.name}" if field.table else field.name


def _period(period: Period) -> Iterator[str]:
    if years := whole_years(period):
        yield f"The question's period is {years}."
        return
    if period.start:
        yield f"The question's period starts on {period.start}."
    if period.end:
        yield f"The question's period ends before {period.end + DAY}."


class Briefing:
    def __init__(self, parser: Parser, text: str, tokens: Tokens, memories: Sequence[Memory]):
        self._parser, self._meanings = parser, parser.meanings
        queries = self._queries = parser.queries
        self._view = queries.view
        self._text, self._tokens, self._memories = text, tokens, memories
        self._shares = queries.scope.settings.model.share_rows
        self._budget = queries.scope.settings.search.context_tokens
        self._entries = Entries(queries, text)
        self._books = self._entries.cookbooks()
        self.known = Known(queries, text, memories)
        self._made: dict[str, str] = {}
        self._looked_up: list[str] = []
        self._listed: set[str] = set()  # the sources in the last opening
        self.told_of: list[Table] = []

    def schema(self, *, for_sql: bool) -> str:
        """The part that changes least from one question to the next."""
        part = "sql schema" if for_sql else "form schema"
        if part not in self._made:
            named = {term.name for token in self._tokens for term in token.terms}
            facts = [
                *self._entries.metrics(named, for_sql),
                *self._table_facts(self._tables, self._entries, for_sql),
                *self._entries.dimensions(named, for_sql),
                *self._entries.overview(),
            ]
            kept = self._kept(part, facts, self._budget * SCHEMA_SHARE)
            self._listed = {fact.source for fact in kept}
            # In a fixed order, so that a server can reuse its work on the prompt's opening.
            in_order = (entries.TABLES, entries.JOINS)
            kept.sort(key=lambda fact: fact.source if fact.section in in_order else "")
            self._made[part] = as_text(kept, SECTIONS)
        return self._made[part]

    def for_form(self) -> str:
        facts = [*self._values(self._tokens, for_sql=False), *self._guidance]
        room = self._budget - tokens_in(self.schema(for_sql=False))
        return as_text(self._kept("form question", facts, room), SECTIONS)

    def particulars(self, demands: Demands, earlier: Sequence[Earlier]) -> str:
        if "sql question" not in self._made:
            room = self._budget - tokens_in(self.schema(for_sql=True))
            tables = [table for table in self._tables if f"table:{table.name}" in self._listed]
            facts = [
                *self._demanded(demands, earlier),
                *self._values(self._tokens, for_sql=True),
                *names_in(self._tokens, self._meanings, {table.name for table in tables}),
                *self._guidance,
                *self._examples(),
                *self._passages(),
                *self._recipes(),
                *self._live(tables, demands),
                *(fact for table in tables for fact in self._entries.background(table)),
            ]
            self._made["sql question"] = as_text(self._kept("sql question", facts, room), SECTIONS)
        return self._made["sql question"]

    def texts(self) -> list[str]:
        return [*self._made.values(), *self._looked_up]

    def found(self, words: str, tokens: Tokens) -> str:
        """What some more words lead to."""
        query, about = self._queries.protected(words), Entries(self._queries, words)
        names = self._view.finder.needed(query, MAX_TABLES_FOUND, self._homes(tokens))
        listed = [name for name in names if f"table:{name}" in self._listed]
        tables = self._disclosed(name for name in names if name not in listed)
        facts = [
            *(Fact(LISTED, f"table:{name}", line(name), Need.ALWAYS) for name in listed),
            *self._values(tokens, for_sql=True),
            *self._table_facts(tables, about, for_sql=True),
            *about.terms(),
            *(fact for table in tables for fact in about.background(table)),
        ]
        text = as_text(self._kept("schema tool", facts, self._budget * TOOL_SHARE), SECTIONS)
        self._looked_up.append(text)
        return text

    @cached_property
    def _tables(self) -> list[Table]:
        """The likeliest first."""
        queries, view, homes = self._queries, self._view, self._homes(self._tokens)
        known = [*homes, *self.known.tables, *sorted(view.in_thread)]
        known += [table for book in self._books for table in book.tables]
        near = [table for home in homes for table in view.reachable(home)]
        if len(every := view.table_names(ALL_TABLES + 1)) <= ALL_TABLES:
            return self._disclosed([*known, *near, *every])
        found = view.finder.needed(queries.protected(self._text), MAX_TABLES, known)
        if not view.finder.was_semantic:
            queries.wording.note("keywords_only")
        certain = self._defined(self._tokens)
        names = dict.fromkeys([*certain, *found, *near]) or view.finder.foremost(MAX_TABLES)
        return self._disclosed(list(names)[: MAX_TABLES + len(certain)])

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

    def _disclosed(self, names: Iterable[str]) -> list[Table]:
        return list(
            filter(None, map(self._queries.catalog_rules.disclosure.table, dict.fromkeys(names)))
        )

    def _table_facts(self, tables: list[Table], about: Entries, for_sql: bool) -> Iterator[Fact]:
        self.told_of += [table for table in tables if table not in self.told_of]
        among = {table.name for table in self.told_of}
        for place, table in enumerate(tables):
            yield about.table(table, Need.HIGH if place else Need.ALWAYS, for_sql)
            yield from about.joins([table], among) if for_sql else ()

    def _kept(self, part: str, facts: Sequence[Fact], budget: float) -> list[Fact]:
        queries, kept = self._queries, fitted(facts, int(budget))
        sources = list(dict.fromkeys(kept[at].source for at in sorted(kept)))
        cited = {table.name for table in self.told_of} | queries.wording.sources().keys()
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

    def _demanded(self, demands: Demands, earlier: Sequence[Earlier]) -> Iterator[Fact]:
        queries, period = self._queries, demands.period
        dates = [f"Today is {queries.wording.today()}."]
        dates += _period(period) if period else []
        yield from (Fact(DATES, "dates", line(text), Need.ALWAYS) for text in dates)
        for measure in demands.measures:
            for condition in measure.filters:
                text = line(
                    f"{measure.metric} counts only rows where {told(queries.wording, condition)}"
                )
                yield Fact(TEAM, f"correction:{measure.metric}", text, Need.ALWAYS)
        for result in earlier:
            text = line(f"{result.name}({', '.join(result.columns)}):", result.question)
            yield Fact(EARLIER, f"thread:{result.name}", text, Need.HIGH)

    def _values(self, tokens: Tokens, for_sql: bool) -> Iterator[Fact]:
        definitions = self._queries.definitions
        for token in tokens.of_kind("value"):
            for value in (v for v in token.values if not definitions.is_personal(v.field)):
                dimension = definitions.dimension(value.field)
                self._queries.wording.field(value.field)  # cites it
                name = (dimension.column or dimension.sql) if for_sql else reference(value.field)
                stored = value.values if self._shares else (token.text,)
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
        for memory in self.known.examples[:MAX_EXAMPLES] if self._shares else ():
            text = f"{line(memory.lesson.phrase)}\n  {' '.join(memory.lesson.sql.split())}"
            yield self._memory(EXAMPLES, memory, text)

    def _recipes(self) -> Iterator[Fact]:
        """Their steps may hold values too."""
        for recipe in recipes_like(self._parser, self._text) if self._shares else ():
            steps = ("; ".join(step.ask) or "a query" for step in recipe.spec.steps)
            text = line(f"{recipe.name}:", recipe.spec.description, "Steps:", " | ".join(steps))
            yield Fact(RECIPES, f"recipe:{recipe.name}", text)

    def _passages(self) -> Iterator[Fact]:
        found = passages_for(self._queries, self._text, MAX_PASSAGES)
        for passage, text in zip(found, shown(found).split("\n"), strict=False):
            yield Fact(PASSAGES, f"passage:{passage.citation}", text, Need.HIGH)

    def _memory(self, section: str, memory: Memory, text: str) -> Fact:
        self._queries.wording.cite_all(memory.lesson.sources)
        return Fact(section, f"memory:{memory.id}", text, Need.HIGH)

    def _live(self, tables: Sequence[Table], demands: Demands) -> Iterator[Fact]:
        said = self._entries.says
        named = ((t, c) for t in tables for c in t.columns if said(c.name, *c.synonyms))
        yield from live_values(self._queries, named)
        yield from live_dates(self._queries, tables[0]) if tables and demands.period else ()
