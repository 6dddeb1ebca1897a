"""What a model is told about the data: only what the asker may see, and never a result's rows."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from steward.agent.intent import Field
from steward.agent.memory.lessons import Memory
from steward.agent.understand.meanings import Meanings
from steward.agent.understand.tokens import Tokens
from steward.agent.work import Work
from steward.catalog.model import Metric, Table
from steward.catalog.words import value_key

MAX_TABLES = 20
MAX_COLUMNS = 80
MAX_NAMES = 60
MAX_EXAMPLES = 3
MAX_NOTES = 5


def reference(field: Field) -> str:
    return f"{field.table}.{field.name}" if field.table else field.name


class Briefing:
    def __init__(self, work: Work, meanings: Meanings, tokens: Tokens, memories: Sequence[Memory]):
        self._work, self._view, self._meanings = work, work.view, meanings
        self._tokens, self._memories = tokens, memories

    def text(self, *, for_sql: bool) -> str:
        sections = {
            "Metrics": [self._metric(metric, for_sql) for metric in self._metrics()],
            "Dimensions": [
                _line(d.name, d.sql if for_sql else "", d.description, d.synonyms)
                for d in self._view.dimensions()[:MAX_NAMES]
                if "SELECT" not in d.sql
            ],
            "Tables": map(self._table, self._tables()),
            "Joins (many rows to one)": self._joins() if for_sql else (),
            "Values named in the question": self._values(for_sql),
            "Notes from this person's team": self._notes(),
            "Questions that were answered correctly": self._examples() if for_sql else (),
        }
        blocks = (
            "\n".join([f"{title}:", *lines])
            for title, found in sections.items()
            if (lines := list(found))
        )
        # The overview is free text about everything, so it needs access to everything.
        overview = self._view.conventions.overview.strip() if self._view.sees_everything() else ""
        return "\n\n".join(filter(None, [overview, *blocks]))

    def _metrics(self) -> list[Metric]:
        named = {term.name for token in self._tokens for term in token.terms}
        metrics = self._view.metrics()
        chosen = sorted(metrics, key=lambda metric: metric.name not in named)[:MAX_NAMES]
        return [metric for metric in metrics if metric in chosen]

    def _metric(self, metric: Metric, for_sql: bool) -> str:
        parts = {"": metric.formula or metric.sql, "FROM": metric.table, "WHERE": metric.filter}
        time = self._work.definitions.tree(metric.time).find_all(exp.Column)
        if all(self._view.column(node.table, node.name) for node in time):
            parts["dated by"] = metric.time
        sql = " ".join(f"{word} {part}".strip() for word, part in parts.items() if part)
        # A subquery may name tables that the asker cannot see.
        return _line(
            metric.name,
            sql if for_sql and "SELECT" not in sql else "",
            metric.description,
            metric.synonyms,
        )

    def _tables(self) -> list[Table]:
        definitions = self._work.definitions
        homes = []
        for token in self._tokens:
            homes += self._meanings.tables(token)
            homes += [t for m in self._meanings.metrics(token) for t in definitions.tables(m)]
            fields = [field for _, field in self._meanings.fields(token)]
            homes += map(definitions.home, [*fields, *(value.field for value in token.values)])
        near = [table for home in homes for table in self._view.reachable(home)]
        names = list(dict.fromkeys([*homes, *near, *self._view.table_names(MAX_TABLES)]))
        # In a fixed order, so that a server can reuse its work on the prompt's opening.
        return [definitions.table(name) for name in sorted(names[:MAX_TABLES])]

    def _table(self, table: Table) -> str:
        columns = (
            f"{c.name} {c.type}" + (f" ({c.description})" if c.description else "")
            for c in table.columns[:MAX_COLUMNS]
        )
        return _line(f"{table.name}({', '.join(columns)})", "", table.description, ())

    def _joins(self) -> Iterator[str]:
        for table in self._tables():
            for join in (join for join in table.joins if not join.backwards):
                pairs = zip(join.many_columns, join.one_columns, strict=True)
                yield "- " + " AND ".join(f"{join.many}.{a} = {join.one}.{b}" for a, b in pairs)

    def _values(self, for_sql: bool) -> Iterator[str]:
        definitions = self._work.definitions
        for token in self._tokens.of_kind("value"):
            for value in (v for v in token.values if not definitions.is_personal(v.field)):
                name = definitions.dimension(value.field).sql if for_sql else reference(value.field)
                stored = value.values if self._work.settings.model.share_rows else (token.text,)
                yield f"- {token.text!r}: {name} is {' or '.join(map(repr, stored))}"

    def _notes(self) -> list[str]:
        return [f"- {m.lesson.phrase}" for m in self._memories if m.lesson.kind == "note"][
            -MAX_NOTES:
        ]

    def _examples(self) -> list[str]:
        if not self._work.settings.model.share_rows:  # their SQL holds values
            return []
        words = set(value_key(self._work.request.question).split())
        examples = [memory.lesson for memory in self._memories if memory.lesson.kind == "example"]
        examples.sort(key=lambda lesson: -len(words.intersection(value_key(lesson.phrase).split())))
        return [f"- {e.phrase}\n  {' '.join(e.sql.split())}" for e in examples[:MAX_EXAMPLES]]


def _line(name: str, sql: str, description: str, synonyms: Sequence[str]) -> str:
    also = f"Also called: {', '.join(synonyms)}." if synonyms else ""
    return " ".join(filter(None, ["-", name, sql and f"= {sql}.", description.strip(), also]))
