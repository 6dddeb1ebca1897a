"""What the catalog has on a topic, for one person."""

import re
from collections import defaultdict

from steward.agent.parse.parser import Parser
from steward.agent.tasks.intent import Measure
from steward.catalog.model import Table
from steward.catalog.search import Item

MAX_TABLES = 5
MOST_WORDS = 0.5  # of the topic, for a match by words
CLOSE_MEANING = 0.27  # the cosine, for a match with none of them; a word is far from any table
_PADDING = re.compile(
    r"^(?:(?:the|our|any|some) )?(?:(?:data|info|information|details) (?:about|on|for|of) )?"
    r"|(?: (?:data|info|information|in it))$|(?:相关)?的?(?:数据|信息)[吗呢]?$|[吗呢]$",
    re.IGNORECASE,
)


class Topic:
    def __init__(self, parser: Parser, written: str) -> None:
        queries, view = parser.queries, parser.queries.view
        self.text = _PADDING.sub("", written).strip(" \"'“”‘’") or written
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
        tokens = parser.tokens(self.text, search=False)
        for value in tokens[0].values if len(tokens) == 1 else ():
            if column := queries.definitions.dimension(value.field).column:
                self.holding[column.table].append(column.column)
        names = [*self.behind, *self.columns, *self.holding]
        self.is_by_meaning = not names
        names = names or [m.table.name for m in found if (m.similarity or 0) >= CLOSE_MEANING]
        told = map(queries.catalog_rules.disclosure.table, list(dict.fromkeys(names))[:MAX_TABLES])
        self.tables: list[Table] = list(filter(None, told))
