"""What the catalog has on a topic, for one person."""

from collections import defaultdict

from steward.agent.parse.parser import Parser
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Table
from steward.catalog.search import Item
from steward.catalog.search.remarks import Remark, remarks_on

MAX_TABLES = 5
MOST_WORDS = 0.5  # of the topic, for a match by words
CLOSE_MEANING = 0.27  # the cosine, for a match with none of them; a word is far from any table


class Topic:
    """The closest tables, and for each the columns, metrics or values that match."""

    def __init__(self, parser: Parser, text: str) -> None:
        queries, view = parser.queries, parser.queries.view
        self.text = text
        query = queries.protected(self.text)
        found = view.finder.matching(query, 2 * MAX_TABLES)
        by_words = [match for match in found if match.coverage >= MOST_WORDS]
        self.columns = {match.table.name: match.columns for match in by_words}
        named = [
            Item(metric.name, "", " ".join([metric.name, *metric.synonyms]), "")
            for metric in view.metrics()
        ]
        hits = queries.scope.search.rank(query, named)
        self.metrics = [Measure(metric=hit.item.key) for hit in hits if hit.coverage >= MOST_WORDS]
        self.behind: dict[str, list[Measure]] = defaultdict(list)
        for measure in self.metrics:
            for table in dict.fromkeys(view.tables_of(measure.metric)):
                self.behind[table].append(measure)
        self.holding: dict[str, list[str]] = defaultdict(list)
        for value in (value for token in parser.segmenter(text).whole() for value in token.values):
            if column := queries.definitions.dimension(value.field).column:
                self.holding[column.table].append(column.column)
        names = [*self.behind, *self.columns, *self.holding]
        # Only where no table holds the topic, since a pitfall may say that its table does not.
        self.remarks: list[Remark] = []
        if not names:
            remarks = remarks_on(queries.scope.search, queries.access.catalog, view, query)
            self.remarks = [each for each in remarks if each.coverage >= MOST_WORDS][:MAX_TABLES]
            for remark in self.remarks:  # cites what it names, so that it is withheld with that
                queries.catalog_rules.disclosure.whole([remark.text], remark.table)
        self.is_by_meaning = not names
        names = names or [m.table.name for m in found if (m.similarity or 0) >= CLOSE_MEANING]
        told = map(queries.catalog_rules.disclosure.table, list(dict.fromkeys(names))[:MAX_TABLES])
        self.tables: list[Table] = list(filter(None, told))
