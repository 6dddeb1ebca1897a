"""The catalog as an outside agent is told of it: the same facts that Steward's own model gets."""

from collections.abc import Callable, Iterator, Sequence

from steward.agent.llm.briefing.builder import Briefing
from steward.agent.llm.briefing.entries import MAX_COLUMNS, MAX_NAMES, Entries
from steward.agent.llm.briefing.facts import Fact, Need, Quote, fitted, line, sentence
from steward.agent.llm.briefing.live import date_ranges
from steward.agent.llm.briefing.thread import Thread
from steward.agent.memory.recall import Recall
from steward.agent.parse.parser import Parser
from steward.agent.reference.explore.topic import Topic
from steward.agent.reference.glossary.topic import topic_of
from steward.agent.scope.known import known_fields
from steward.agent.tasks.answer import Answer
from steward.agent.tasks.asking import AskBack
from steward.agent.tasks.intent import Field, Measure
from steward.catalog.model import Dimension, Metric, Table
from steward.catalog.search import Item
from steward.policy.describe import describe_access

BUDGET_TOKENS = 8_000
LISTED_TABLES = 30
LISTED_MATCHES = 8
LISTED_VALUES = 12


class Listing:
    """Each answer's `analysis` has `entries`, of a kind, a name and what there is to say of it."""

    def __init__(self, parser: Parser, recall: Recall, words: str) -> None:
        self._parser, self._words = parser, words
        self._queries, self._view = parser.queries, parser.queries.view
        self._quotes: list[Quote] = []
        self._entries = Entries(self._queries, words, self._quotes)
        self._briefing = Briefing(parser, words, recall.for_model(), Thread())

    def search(self) -> Answer:
        """Lists what the words name or resemble, the likeliest of each kind first."""
        if not self._words:
            return self.describe()
        tables = Topic(self._parser, self._words).tables
        facts = [
            *self._matching(self._entries.metrics, self._view.metrics()),
            *self._matching(self._entries.dimensions, self._view.dimensions()),
            *(self._table(table)._replace(fuller="") for table in tables),
            *(fact for fact in self._entries.named_things() if self._entries.speaks_of(fact.text)),
            *self._briefing.guidance(),
        ]
        if not facts:
            return self._answer(facts, "listing_nothing")
        has_unknown_words = bool(self._briefing.tokens.of_kind("unknown"))
        return self._answer(facts, "listing_some" if has_unknown_words else "listing_found")

    def describe(self) -> Answer:
        """Tells all about the metric, dimension or table of that name, or else gives an outline."""
        if not self._words:
            return self._answer([*self._outline()], "listing_outline")
        topic = topic_of(self._queries, self._words)
        dimensions = (
            each.name
            for each in self._view.dimensions()
            if self._words.casefold() in map(str.casefold, (each.name, *each.synonyms))
        )
        tables = [*topic.tables, *(table for table, _ in topic.columns)]
        if written := self._view.table(self._words):
            tables.insert(0, written)
        facts = [
            *(fact for metric in topic.metrics for fact in self._about_metric(metric.name)),
            *(fact for name in dimensions for fact in self._about_dimension(name)),
            *self._about_tables(self._entries.disclosed(table.name for table in tables)),
            *self._briefing.guidance(),
        ]
        if not facts:
            raise AskBack(self._queries.wording.say("listing_unknown"))
        return self._answer(facts, "listing_found")

    def _outline(self) -> Iterator[Fact]:
        today = self._queries.scope.today()
        yield Fact("", "dates:today", line(f"Today is {today:%A}, {today}."), Need.ALWAYS)
        yield self._briefing.conventions()
        yield from self._entries.overview()
        yield from self._entries.metrics(())
        yield from self._entries.dimensions(())
        yield from self._entries.named_things()
        names = self._view.table_names(LISTED_TABLES + 1)
        if len(names) > LISTED_TABLES:
            names = self._view.finder.foremost(LISTED_TABLES)
        for table in self._entries.disclosed(names):
            about = table.purpose or table.description
            yield Fact("", f"table:{table.name}", line(table.name, sentence(about, "-")), Need.HIGH)
        yield Fact("", "access:yours", line(*describe_access(self._queries.access)))

    def _matching(
        self, facts_of: Callable[[list[str]], Iterator[Fact]], known: Sequence[Metric | Dimension]
    ) -> list[Fact]:
        """Returns the facts on those metrics or dimensions that the words name or resemble."""
        named = [term.name for token in self._briefing.tokens for term in token.terms]
        items = [Item(each.name, "", " ".join([each.name, *each.synonyms]), "") for each in known]
        hits = self._queries.scope.search.rank(self._queries.protected(self._words), items)
        alike = [hit.item.key for hit in hits if hit.coverage]
        names = list(dict.fromkeys([*named, *alike]))
        facts = {fact.source.partition(":")[2]: fact for fact in facts_of(names)}
        return [facts[name] for name in names if name in facts][:LISTED_MATCHES]

    def _about_metric(self, name: str) -> Iterator[Fact]:
        definitions, measure = self._queries.definitions, Measure(metric=name)
        tables = definitions.tables(measure)
        splits = [
            field.name if not field.table else f"{field.table}.{field.name}"
            for field in known_fields(self._view)
            if all(definitions.reaches(table, field) for table in tables)
        ]
        can_split = sentence(", ".join(splits[:MAX_NAMES]), "It can be split by")
        for fact in self._entries.metrics([name]):
            if fact.source == f"metric:{name}":
                yield fact._replace(text=f"{fact.text} {can_split}".strip())
        yield from date_ranges(self._queries, [measure]).values()

    def _about_dimension(self, name: str) -> Iterator[Fact]:
        column = self._queries.definitions.dimension(Field(name=name)).column
        values = []
        if column and self._queries.scope.settings.model.share_rows:
            self._quotes.append(Quote(column.table, [column.column]))
            values = self._view.some_values(column, LISTED_VALUES)
        some = ", ".join(map(repr, filter(self._queries.is_impersonal, values)))
        for fact in self._entries.dimensions([name]):
            if fact.source == f"dimension:{name}":
                yield fact._replace(text=f"{fact.text} {sentence(some, 'Some values:')}".strip())

    def _about_tables(self, tables: Sequence[Table]) -> Iterator[Fact]:
        for table in tables:
            yield self._table(table)
            yield from self._entries.joins([table], ())
            yield from self._entries.background(table)

    def _table(self, table: Table) -> Fact:
        fact = self._entries.table(table, Need.HIGH)
        self._queries.wording.cite(table.name)
        if (more := len(table.columns) - MAX_COLUMNS) <= 0:
            return fact
        rest = f" It has {more} more columns, which a search for their names finds."
        return fact._replace(text=fact.text + rest, fuller=fact.fuller + rest)

    def _answer(self, facts: Sequence[Fact], key: str) -> Answer:
        wording, kept = self._queries.wording, fitted(facts, BUDGET_TOKENS)
        for quote in self._quotes:
            wording.cite(quote.table, quote.columns)
        text = wording.say(key)
        if len(kept) < len(facts):
            text = f"{text} {wording.say('listing_cut', count=len(facts) - len(kept))}"
        entries = [_entry(kept[at]) for at in sorted(kept)]
        return wording.answer(text, analysis={"kind": "catalog", "entries": entries})


def _entry(fact: Fact) -> dict[str, str]:
    kind, _, name = fact.source.partition(":")
    return {"kind": kind, "name": name, "about": fact.text.removeprefix("- ")}
